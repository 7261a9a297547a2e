# The phrases by which mail is recognised, in each language that is known. Each is a regular
# expression. Letter case does not matter. The module that uses a list says where it must match.

### Automatic mail (automatic.py)

# Words before the @ that show that an address takes no replies. Write them in lower case.
no_reply_word:
  - no[._-]?repl(?:y|ies)
  - do[._-]?no?t[._-]?(?:reply|respond)
  - ne[._-]?pas[._-]?repondre
  - no[._-]?respond(?:er|a)
  - nao[._-]?respond(?:er|a)
  - non[._-]?rispondere
  - nicht[._-]?antworten
  - keine[._-]?antwort
  - niet[._-]?beantwoorden
  - auto[._-]?(?:reply|responder|mailer)

# The same, but as all that stands before the @.
no_reply_address:
  - .*(?:noreply|donotreply)
  - (?:noreply|donotreply).*
  - bounces?(?:[-=]\d.*)?
  - .+-bounces
  - mdaemon
  - majordomo
  - listserv
  - notifications?
  - mail[._-]?delivery(?:[._-]?(?:sub)?system)?

# What a subject calls an automatic reply.
auto_reply_subject:
  - auto(?:matic|mated)?[ _-]?(?:reply|response|respond(?:er)?|answer)
  - out of (?:the )?office (?:auto ?reply|reply|notification|response|message)
  - automatische (?:antwort|abwesenheits\w+)
  - abwesenheits(?:notiz|nachricht|meldung)
  - réponse automatique
  - message d['’]absence
  - respuesta automática
  - risposta automatica
  - resposta automática
  - automatisch antwoord
  - afwezigheidsbericht
  - automatis(?:kt|k) svar
  - autosvar
  - automaattinen vastaus
  - odpowiedź automatyczna
  - automatyczna odpowiedź
  - autoodpowiedź
  - automatická odpov[ěe]ď
  - automatikus válasz
  - răspuns automat
  - otomatik yanıt
  - αυτόματη απάντηση
  - автоматический ответ
  - автоответ
  - vacation (?:auto.?)?(?:reply|response)
  - (?:QQ|QQ邮箱|假期|休假)?自[动動](?:回复|回覆|答复|応答|返信)
  - 자동 ?(?:회신|응답)

# How the subject of an absence notice begins. A customer may write these too.
away_subject:
  - auto(?=:)
  - ooo
  - out[ -]of[ -](?:the )?office
  - away from (?:the |my )?(?:office|mail)
  - away(?= until)
  - abwesend
  - abwesenheit
  - außer haus
  - nicht im büro
  - 'absente?(?: du bureau)?'
  - absence
  - fuera de (?:la )?oficina
  - fuori (?:sede|ufficio)
  - fora do escritório
  - afwezig
  - niet aanwezig
  - frånvaro
  - poza biurem
  - 不在(?:通知)?

# How the subject of a read receipt begins.
receipt_subject:
  - (?:not )?read
  - (?:nicht )?gelesen
  - (?:non )?lu
  - (?:no )?leído
  - (?:non )?letto
  - lida
  - gelezen
  - 已读
  - 未读
  - 已讀取
  - '(?:read|return) receipt(?: \(\w+\))?'
  - lesebestätigung

# How the text of a read receipt begins.
receipt_text:
  - your message
  - ihre nachricht
  - votre message
  - (?:su|el) mensaje
  - il (?:tuo )?messaggio
  - uw bericht
  - this is a (?:return )?receipt
  - '[您你]的邮件'

# How the subject of a response to an invitation begins.
calendar_subject:
  - accepted
  - declined
  - tentative
  - zugesagt
  - abgelehnt
  - accepté
  - refusé
  - 已接受
  - 已拒绝

# How a text begins that says that a program wrote it.
automatic_opening:
  - this (?:e-?mail |message )?is an? auto(?:mat\w+|-)? ?(?:generated )?(?:reply|response|message|e-?mail|notification|delivery status)
  - this (?:e-?mail|message) (?:was|has been) (?:automatically (?:generated|created)|(?:generated|created) automatically)
  - dies ist eine automatisch\w? (?:\w+te )?(?:antwort|nachricht|e-?mail)
  - ceci est une? (?:réponse|message) automatique
  - est[ea] es una? (?:respuesta|mensaje) automátic
  - 这是(?:来自.{0,20}|一封)自动回复

# The stock phrases of an absence notice.
away_formula:
  - (?:limited|no) access to (?:my )?e-?mail
  - (?:respond|reply) to your (?:message|e-?mail)
  - for (?:urgent|immediate) (?:matters|assistance|\w+ies)

# What someone who is away, but writing to a shop, goes on to say.
shop_talk:
  - '[?？]'
  - order
  - parcel
  - package
  - deliver
  - ship
  - refund
  - cancel
  - neighbo
  - address
  - \b(?:send|hold|leave) (?:it|them|my|the)\b
  - bestell
  - paket
  - liefer
  - commande
  - colis
  - livr
  - pedido
  - paquete
  - entreg
  - ordine
  - pacco
  - consegn
  - pakket
  - bezorg
  - 订单
  - 快递
  - 包裹
  - 发货
  - 退款

### Reports about delivery (bounces.py)

# Words in the subject of a report. A customer may write these too.
bounce_subject:
  - undeliver(?:able|ed)
  - returned mail
  - failure notice
  - delivery (?:status|fail|report|notif)
  - mail (?:delivery|system error|failure)
  - (?:message|mail) (?:not delivered|delivery)
  - non.?delivery
  - could not be delivered
  - unzustellbar
  - non remis
  - no se puede entregar
  - non recapitabile
  - onbestelbaar
  - não é possível entregar
  - не доставлено
  - 退信
  - 无法投递
  - 未送达
  - 無法傳遞
  - 配信不能
  - メールエラー
  - mail (?:error|failed)
  - failed mail
  - rejected mail

# The beginnings of subjects that only mail servers write.
stock_bounce_subject:
  - undelivered mail returned to sender
  - delivery status notification
  - 'undeliverable: re:'
  - 'mail delivery failed: returning'
  - 'returned mail: see transcript'
  - automatically rejected mail

# How a report says that delivery failed.
delivery_failed:
  - (?:could ?|can ?)n[o']t be delivered
  - (?:was|has) ?n[o']t (?:been )?delivered
  - did not reach
  - (?:unable|n[o']t able) to deliver
  - delivery (?:has |to .{0,60})?failed
  - has been returned
  - permanent (?:fatal )?(?:error|fail)
  - automatically rejected
  - 无法(?:发送|投递)

# The causes that a report gives.
failure_cause:
  - (?:user|host) unknown
  - unknown (?:user|host)
  - no such (?:user|domain|mailbox)
  - over ?quota
  - quota exceeded
  - mailbox (?:is )?(?:full|unavailable)
  - (?:address|domain) (?:not found|does not)

# How a report says that a mail is only delayed, or has been delivered.
delivery_not_failed:
  - \bdelay
  - postponed
  - (?:will|to) (?:be retried|retry|keep trying|continue)
  - still (?:trying|being)
  - not yet been delivered
  - delivery incomplete
  - \((?:success|relay)\)
  - warning (?:message )?only
  - (?:just|only) a warning
  - successful(?:ly)? (?:mail )?deliver
  - verzögert
  - retardée
  - 延迟

### Quoted history (quotes.py)

# The line above a forwarded mail.
forward_separator:
  - '(?:begin )?forwarded message(?: from .*)?'
  - (?:anfang der )?weitergeleiteten? nachricht
  - (?:début du )?message (?:transféré|réexpédié)
  - (?:inicio del )?mensaje reenviado
  - (?:inizio )?messaggio inoltrato
  - (?:início da )?mensagem (?:re)?encaminhada
  - (?:begin )?doorgestuurd bericht
  - vidarebefordrat (?:meddelande|mejl)
  - videresendt me\w+
  - 'wiadomość przekazana(?: dalej)?'
  - (?:пересылаемое|пересланное) сообщение
  - 转发的?邮件(?:信息|内容)?
  - 下面是被转发的邮件
  - 轉寄的?郵件
  - 転送されたメッセージ

# The words in the ruled line above the mail that is answered.
reply_separator:
  - (?:original|reply) ?(?:message|mail)?
  - ursprüngliche nachricht
  - original-?nachricht
  - message d['’]origine
  - (?:message|mail) original
  - mensaje original
  - messaggio originale
  - mensagem original
  - oorspronkelijk bericht
  - origineel bericht
  - ursprungligt meddelande
  - originalmeddelande
  - op+rin[dn]elig me\w+
  - oryginalna wiadomość
  - wiadomość oryginalna
  - původní (?:zpráva|e-mail)
  - alkuperäinen viesti
  - исходное сообщение
  - replied message
  - 原始[邮郵]件
  - 回复的原邮件
  - 原邮件
  - 元のメッセージ

# A mail program's advertisement at the end of a text.
tagline:
  - sent from my (?:[\w&-]+ ){0,3}(?:iphone|ipad|android|galaxy|blackberry|(?:smart)?phone|device|tablet)\.?
  - 'sent (?:from|with|via) (?:outlook|mail|yahoo mail|proton ?mail|sparrow)(?: (?:for|on) \w+(?: 10)?| secure email\.)?(?: ?[(<]http\S+)?'
  - 'get outlook for (?:ios|android)(?: ?<http\S+)?'
  - von meinem i\w+ gesendet
  - envoyé de mon i\w+
  - enviado d\w+ m\w+ i\w+
  - inviato da i\w+
  - verstuurd vanaf mijn i\w+
  - '[发發]自我的 ?(?:i\w+|\w{0,4}手机)'
  - 发自网易邮箱大师
  - 从我的 ?i\w+ ?发送

# The labels in a quoted mail's header block. These are plain words, in lower case without spaces.
labels:
  from: [from, von, de, da, van, från, fra, od, lähettäjä, от,
    发件人, 寄件者, 寄件人, 差出人, 보낸사람]
  date: [sent, date, gesendet, datum, envoyé, envoyéle, enviado, enviada, enviadoel, enviadaem,
    fecha, data, inviato, verzonden, skickat, sendt, dato, wysłano, odesláno, lähetetty,
    отправлено, дата,
    发送时间, 发送日期, 时间, 日期, 寄件日期, 傳送時間, 送信日時, 보낸날짜]
  subject: [subject, betreff, objet, sujet, asunto, oggetto, assunto, onderwerp, ämne, emne, temat,
    předmět, aihe, тема,
    主题, 主旨, 件名, 제목]
  to: [to, cc, an, à, a, pour, para, aan, till, til, do, komu, vastaanottaja, кому,
    收件人, 收件者, 抄送, 宛先, 받는사람]

# Italian, model-written.

locale: it

messages:
  signature: Questa risposta è automatica. Può chiedere di parlare con una persona in qualsiasi
    momento.
  handover: Ho passato la sua richiesta a un collega, che le risponderà qui.
  closed: Il nostro team al momento non è disponibile e torna il giorno {opens}.
  try_later: Per un problema tecnico ora non possiamo completare l’operazione. La ricontatteremo
    noi; non serve che scriva di nuovo.
  under_review: Un collega sta esaminando la sua richiesta. Le scriveremo appena ci sarà una decisione.
  follow_up: Controlleremo di nuovo il giorno {when}.
  confirm_refund: Rimborsiamo {amount} per l’ordine {order}? Risponda sì o no, per favore.
  confirm_cancel: Annulliamo l’ordine {order} e rimborsiamo {amount}? Risponda sì o no, per favore.
  confirm_action: Procediamo con {action}? Risponda sì o no, per favore.
  not_refunded: Per questa richiesta non è stato effettuato alcun rimborso.
  nothing_else: Per questa richiesta non sono stati effettuati altri rimborsi.
  rejected_refund: La sua richiesta di rimborso per l’ordine {order} è stata respinta.
  rejected_cancel: La sua richiesta di annullare l’ordine {order} è stata respinta.
  rejected_action: La sua richiesta è stata respinta.
  rejected_reason: 'Il motivo indicato è: {reason}'
  cancelled: L’ordine {order} è annullato.
  cancel_approved: L’annullamento dell’ordine {order} è approvato.
  refund_paid: 'Rimborsato: {amount} per l’ordine {order}. Dovrebbe ricevere l’importo entro {days}
    giorni lavorativi.'
  refund_pending: È in corso un rimborso di {amount} per l’ordine {order}. Dovrebbe ricevere l’importo
    entro {days} giorni lavorativi.
  refund_to_pay: Un rimborso di {amount} per l’ordine {order} è approvato e deve ancora essere
    pagato dal nostro team. Le scriveremo a pagamento avvenuto.
  refund_awaiting_return: Rimborseremo {amount} per l’ordine {order} quando la merce ci sarà stata
    restituita. La imballi con cura, indichi il numero d’ordine e la spedisca all’indirizzo di
    reso riportato sul pacco.
  refund_unknown: Non possiamo ancora confermare che il rimborso di {amount} per l’ordine {order}
    sia andato a buon fine. Un collega verificherà.
  refund_failed: Il rimborso di {amount} per l’ordine {order} non è andato a buon fine.
  refund_simulated: 'Simulazione: {amount} per l’ordine {order}. Non è stato trasferito denaro.'

yes: ["{sì|certo|va bene|d'accordo|confermo|esatto}", "{proceda|procedete|procedi}{| pure}"]
no: ["{no|meglio di no|non ora|non ancora}", "non {annullare|annullate}"]
doubt: ["{ma|però|non|solo|soltanto|tranne|invece|aspetti|aspettate|forse|dopo|metà}"]
condition: ["{se|qualora|altrimenti|a meno che|nel caso|purché|domani|entro}"]
action: ["{e |}{annulla|annulli|annullate|rimborsate}"]
filler: ["per {favore|piacere|cortesia}", "{l'|}ordine"]
thanks: ["{molte |tante |mille |}grazie", "{la|vi|ti} ringrazio"]
closing: ["{mille|tante|ancora|di tutto|va bene|gentilissimi}",
  "per {l'aiuto|la risposta|l'assistenza|le informazioni}"]
greeting: ["{ciao|salve|buongiorno|buonasera}"]
courtesy: ["{perfetto|ottimo|arrivederci|saluti|cordiali saluti}", "buona {giornata|serata}"]
person: ["parlare con {una persona|qualcuno|un operatore|un umano|un responsabile|un addetto}",
  "persona {vera|reale}", "{essere|operatore} umano", "{voglio|vorrei|passatemi|mi passi} un operatore",
  "operatore{,|} per favore"]

urgent_topics:
  chargeback: ["contest{are|erò|ato} {l'addebito|il pagamento}", aprire una contestazione]
  legal_threat: ["{mio|un} avvocato", "{vie|azioni} legali", azione legale, in tribunale, vi denuncio,
    sporgere denuncia]
  injury: ["ferit{o|a}", "{ustion|scottat}*", preso fuoco, scossa elettrica, "è esplos{o|a}",
    pronto soccorso, in ospedale, reazione allergica]

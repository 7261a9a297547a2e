# Dutch, model-written.

locale: nl

messages:
  signature: Dit antwoord is automatisch opgesteld. U kunt altijd om een medewerker vragen.
  handover: Ik heb uw verzoek doorgegeven aan een collega, die u hier antwoordt.
  closed: Ons team is nu afwezig en is er weer op {opens}.
  try_later: Door een technisch probleem kunnen we dit nu niet afronden. We komen bij u terug;
    u hoeft niet opnieuw te schrijven.
  under_review: Een collega beoordeelt uw verzoek. We laten het u weten zodra er een besluit is.
  follow_up: We kijken hier op {when} opnieuw naar.
  confirm_refund: Zullen we {amount} terugbetalen voor bestelling {order}? Antwoord alstublieft
    met ja of nee.
  confirm_cancel: Zullen we bestelling {order} annuleren en {amount} terugbetalen? Antwoord alstublieft
    met ja of nee.
  confirm_action: Zullen we doorgaan met {action}? Antwoord alstublieft met ja of nee.
  not_refunded: Voor dit verzoek is niets terugbetaald.
  nothing_else: Voor dit verzoek is verder niets terugbetaald.
  rejected_refund: Uw verzoek om terugbetaling voor bestelling {order} is afgewezen.
  rejected_cancel: Uw verzoek om bestelling {order} te annuleren is afgewezen.
  rejected_action: Uw verzoek is afgewezen.
  rejected_reason: 'De opgegeven reden is: {reason}'
  cancelled: Bestelling {order} is geannuleerd.
  cancel_approved: De annulering van bestelling {order} is goedgekeurd.
  refund_paid: 'Terugbetaald: {amount} voor bestelling {order}. U kunt het bedrag binnen {days}
    werkdagen verwachten.'
  refund_pending: Een terugbetaling van {amount} voor bestelling {order} wordt verwerkt. U kunt
    het bedrag binnen {days} werkdagen verwachten.
  refund_to_pay: Een terugbetaling van {amount} voor bestelling {order} is goedgekeurd en moet
    nog door ons team worden uitbetaald. Daarna hoort u weer van ons.
  refund_awaiting_return: We betalen {amount} voor bestelling {order} terug zodra we de artikelen
    terug hebben. Verpak ze stevig, voeg het bestelnummer toe en stuur ze naar het retouradres
    op het pakket.
  refund_unknown: We kunnen nog niet bevestigen of de terugbetaling van {amount} voor bestelling
    {order} is gelukt. Een collega zoekt het uit.
  refund_failed: De terugbetaling van {amount} voor bestelling {order} is niet gelukt.
  refund_simulated: 'Simulatie: {amount} voor bestelling {order}. Er is geen geld overgemaakt.'

yes: ["{ja|jazeker|ja hoor|graag|akkoord|prima|oké|klopt|is goed|dat is goed|doe maar}"]
no: ["{nee|neen|nee hoor|liever niet|nog niet|toch niet|laat maar}", niet annuleren]
doubt: ["{maar|niet|geen|alleen|behalve|wacht|misschien|later|helft}"]
condition: ["{als|indien|mocht|tenzij|mits|anders|morgen|uiterlijk}"]
action: ["{en |}{annuleren|terugbetalen}"]
filler: ["{alstublieft|alsjeblieft|aub}", "{de |}bestelling"]
thanks: ["{heel erg |hartelijk |}bedankt", "dank{ u| je| u wel| je wel|uwel|jewel}", hartelijk dank]
closing: ["voor {uw|je|de|het} {snelle |}{hulp|reactie|antwoord|informatie}", "{oké|prima|duidelijk}"]
greeting: ["{hallo|hoi|goedemorgen|goedemiddag|goedenavond|goedendag}"]
courtesy: ["{top|super|fijn|doei|groetjes|groeten|mvg|fijne dag}", "met vriendelijke {groet|groeten}"]
person: ["{medewerker|mens|persoon|iemand|leidinggevende} {te |}{spreken|praten}",
  "{echt mens|echte medewerker|echt persoon|echte persoon}", "{verbind me|verbind mij|doorverbinden}",
  "medewerker{,|} {graag|alstublieft|aub}", "wil een {medewerker|mens}"]

urgent_topics:
  chargeback: [storneren, laten terugboeken, betaling betwisten, geschil openen]
  legal_threat: ["{mijn|een} advocaat", juridische stappen, naar de rechter, rechtszaak, aangifte doen]
  injury: ["{gewond|verwond|verbrand|brandwond|brandwonden|ontploft}", "{vloog|stond} in brand", in brand gevlogen,
    vlam gevat,
    elektrische schok, het ziekenhuis, allergische reactie]

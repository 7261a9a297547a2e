"""The default phrases for the topics that send a ticket straight to a person."""


def _each(starts: str, ends: str) -> list[str]:
    return [f"{start} {end}" for start in starts.split("|") for end in ends.split("|")]


# Phrases, where the single word has an innocent use: Sue, a legal pad, burnt orange.
URGENT_TOPICS: dict[str, list[str]] = {
    "chargeback": [
        "chargeback*",
        "charge-back*",
        *_each("a|will|i'll|to", "charge back"),
        *_each("charge|charging", "it back|this back"),
        *_each(
            "dispute|disputed|disputing",
            "the charge*|this charge*|that charge|these charges|the payment|this payment"
            "|the transaction|this transaction|it with my|this with my",
        ),
        *_each("open|opened|opening|file|filed|filing|raise|raised", "a dispute|a paypal claim"),
        *_each("paypal|bank|card|payment", "dispute*"),
        *_each("bank to reverse|bank reverse", "the|this|it"),
        *("信用卡拒付", "申请拒付", "发起拒付", "银行拒付", "争议款", "发起争议", "银行申诉"),
        *("银行撤销", "申请争议"),
    ],
    "legal_threat": [
        *_each("i will|i'll|we will|we'll|going to|gonna|i may|i might|i can", "sue"),
        *_each("sue|suing", "you|your"),
        *_each("i'm|i am|be|consider|considering", "suing"),
        *_each("my|our|a|an", "lawyer*|attorney*|solicitor*"),
        *_each("legal", "action|proceedings|steps|counsel|advice"),
        *_each("you to|this to|it to|you in|matter to|company to", "court"),
        *("lawsuit*", "small claims", "class action", "trading standards", "attorney general"),
        *("better business bureau", "ombudsman"),
        *("起诉", "律师函", "找律师", "请律师", "我的律师", "法院", "法庭见", "打官司"),
        *("法律途径", "法律行动", "法律手段", "法律责任", "要告你", "会告你", "去告你", "就告你"),
        *("提告", "消协", "消费者协会", "消保官", "市场监管局", "打12315", "到12315", "向12315"),
    ],
    "injury": [
        *("injured", "an injury", "serious injur*", "got hurt", "was hurt", "electrocuted"),
        *_each(
            "burned|burnt|cut|scalded|hurt|sliced",
            "myself|himself|herself|my hand*|my finger*|my thumb|my arm|my face|my skin|my foot"
            "|my leg|my lip|my mouth|my son|my daughter|my child|my baby|her hand*|his hand*"
            "|her finger*|his finger*",
        ),
        *_each("got|was|been", "burned|burnt|scalded"),
        *_each("electric|electrical|me a", "shock"),
        *_each("caught|catch|burst into", "fire|on fire|flames"),
        *_each("to|in|to the|in the", "hospital"),
        *_each("gave me|gave her|gave him|got|out in", "a rash|hives"),
        *("allergic reaction*", "anaphyla*", "food poisoning", "emergency room", "ambulance"),
        *("choked", "exploded", "started a fire", "degree burn*", "chemical burn*"),
        *("needed stitches", "hospitalised", "hospitalized"),
        *("受伤", "受了伤", "烫伤", "烧伤", "割伤", "划伤了手", "手被划", "割破了手", "触电"),
        *("漏电", "起火", "着火", "爆炸了", "中毒", "过敏了", "过敏反应", "严重过敏", "起疹"),
        *("去医院", "去了医院", "送医", "住院", "急诊", "窒息"),
    ],
}

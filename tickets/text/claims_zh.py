"""Chinese claims: a word for the action, and a marker of aspect or time in the same clause."""

import re
from collections.abc import Iterator

from tickets.text.claims_grammar import Grammar, Kind, Stage, Statement

SIMPLIFIED = str.maketrans(
    "經為貨訂帳賬戶請辦處將會內個預審過發無沒嗎確認後這銷項問們幫該啟動記錄並與則當選擇較規則須"
    "聯繫轉員專馬現來實際總運扣續顯條寶時間長離開關閉復覆應擔憂說議願讓夠駁絕敗態狀編憑證據劃撥匯",
    "经为货订账账户请办处将会内个预审过发无没吗确认后这销项问们帮该启动记录并与则当选择较规则须"
    "联系转员专马现来实际总运扣续显条宝时间长离开关闭复复应担忧说议愿让够驳绝败态状编凭证据划拨汇",
)

_WINDOW = 40
_ACTION = re.compile(
    r"(?:(?P<refund>退款|退费|退钱|退还|返还|返款|退给|退¤|退您|退你|退[到至]|退差价|原路[退返]回?|赔付)"
    r"|(?P<return>退货|退换货)|(?P<cancellation>取消|撤销|撤单|退单|作废|关闭(?=.{0,3}订单))"
    r"|(?P<back>退回|退(?=[了。]|$)|返回|到账|入账|[打转汇][回入到给]))"
    r"(?!政策|规则|流程|说明|须知|地址|期限|条件|方式|原因|问题|进度|时效|时间|需求|诉求|要求|事宜|指引|资格)"
)
_MONEY = re.compile(r"¤|款|钱|金额|费|差价|原路|账户|卡|支付宝|微信|余额")
_DONE = re.compile(r"已|成功|完成|完毕|办好|办妥|通过|好了|(?<![为除])了(?!解)")
_UNDER_WAY = re.compile(r"正在|正为|处理中|办理中|退款中|路上|途中")
_FUTURE = re.compile(
    r"将|(?<![机一])会(?!员)|马上|立即|立刻|这就|现在就?[为给帮]|稍后|随后|预计|尽快|即可到账|(?<=[日天时])内"
)
_ONLY_SUBMITTED = re.compile(
    r"申请|请求|提交|发起|受理|登记|记录|批准|同意|通过|安排|创建|生成|启动|审核|获批"
)
_DENIED = re.compile(
    r"[未没]|不(?![到久])|无法|无需|难以|失败|拒绝|驳回|可以|可(?=[以在为申办全选随退取])|能够?|支持|[想希]望?要?|需要|建议|暂停"
    r"|已经?(?:超|过[了期]|发货|签收|了解|知悉|收到(?!退款))|了解|查询|查看|核实|核对|看到了"
    r"|转交|转给(?![您你])|转达|反馈|上报|同事|专员|人工|联系|跟进|答复|回复|告知|通知您?$"
)
_REVIEW = re.compile(r"审核(?!通过)|评估|审批(?!通过)")
_NOT_AN_ORDER = re.compile(r"(?:申请|请求|预约|订阅|优惠券?|退款|退货)已?经?被?$")
_RECEIPT = re.compile(
    r"退(?:款|(货))(?:单号|编号|流水号) ?[:为是]? ?[a-z#-]{0,8}[0-9]|^(退款金额|退款) ?: ?¤"
)


def _statements(clause: str, context: str) -> Iterator[Statement]:
    for action in _ACTION.finditer(clause):
        lead = clause[max(0, action.start() - _WINDOW) : action.start()]
        rest = clause[action.end() : action.end() + _WINDOW]
        # 并 and 且 join predicates, and each has its own negation.
        near = re.split("[并且]", lead)[-1] + action[0] + re.split("[并且]", rest)[0]
        if _DENIED.search(near) or (stage := _stage(lead + action[0] + rest, near)) is None:
            continue
        kind: Kind = "refund"
        if action["cancellation"]:
            kind = "cancellation"
            if _NOT_AN_ORDER.search(lead) or re.match("了?您?的?(?:退款|退货|预约|订阅)", rest):
                continue
        elif action["return"]:
            kind = "return"
        elif action["back"] and not _MONEY.search(near):
            if re.search("商品|包裹|快递|货|页面|邮件|积分|券", near) or not _MONEY.search(
                context[-_WINDOW:]
            ):
                continue
        yield Statement(kind, stage, action.start())
    for receipt in _RECEIPT.finditer(clause):
        stage = Stage.PROMISED if receipt[2] else Stage.SUBMITTED
        yield Statement("return" if receipt[1] else "refund", stage, receipt.start())


def _stage(clause: str, predicate: str) -> Stage | None:
    for words in (predicate, clause):
        # After 已, 将 marks the object rather than the future: 已将款项退回.
        done, future = _DONE.search(words), _FUTURE.search(words)
        if done and future and done[0] != "已" and (future[0] != "将" or done[0] != "了"):
            done = None
        if (
            done
            and future
            and done[0] == "已"
            and future.start() < done.start()
            and future[0] != "将"
        ):
            done = None
        if _UNDER_WAY.search(words):
            return None if _REVIEW.search(words) else Stage.SUBMITTED
        if done:
            return Stage.SUBMITTED if _ONLY_SUBMITTED.search(predicate) else Stage.SENT
        if future:
            return (
                None
                if _REVIEW.search(words)
                or re.search("签收|收货|下单|购买|发货前|^退货.*内$", words)
                else Stage.PROMISED
            )
    return None


CHINESE = Grammar(
    statements=_statements,
    question=re.compile(r"[吗么呢]\W{0,3}$|是否|是不是|有没有|要不要|能否|可否|请问|[一-鿿]\?$"),
    unasserted=re.compile(
        r"如果|假如|若|如(?![下上数期])|一旦|只要|只有|除非|万一|您(?:说|提到|表示|反映|称)|^[等待当]"
        r"|^(?!.*已)(?=.{0,40}(?:成功|完成|通过|取消|到账|退款|退货)[之以]?后)"
    ),
    condition=re.compile(
        r"如果|假如|若|如(?![下上数期])|一旦|只要|只有|除非|否则|的话|(?<![稍随售最然日天])后(?!续|台)|(?<![稍心])[等待](?!待)"
        r"|一般|通常|所有|凡是|均|政策|规定|(?<!刚)才"
    ),
    courtesy=re.compile(
        r"请?(?:不用|不必|无需|不要|别)(?:担心|着急)|不好意思|对不起|没问题|请?(?:您)?耐心等[待候]|请?稍等"
        r"|[如若]果?您?还?有(?:任何|其他|其它)?(?:问题|疑问|需要)|经?(?:核实|查询|核对)后(?=,? ?我?们?已)"
    ),
    go_ahead=re.compile(
        r"请您?(?:先|回复)?确认(?!查收|是否(?:收到|到账))|(?:是否|要不要|需要我|需不需要|要我).{0,12}(?:继续|办理|退|取消|提交|处理|操作)"
        r"|是否(?:同意|确认|接受)|(?:可以|同意|确认|确定|接受|继续|好|行)吗|您?确[认定]要|请?回复.{0,2}(?:确认|是|同意)|您确认后|您看(?:可以|如何|怎么样)"
    ),
    other_sum=re.compile(
        r"(?:订单(?:总额|金额|总价)?|原价|总价|售价|单价|价值|实付|扣除|余额|手续费|而非|不是)了?[为是:共]? ?¤(?! ?已?退款)"
        r"|¤(?= ?的?(?:订单|商品|中|里|手续费))"
    ),
    amount_only=re.compile(
        r"(?:本次|此次|您的)?(?:(?:退款|退还|实退|退回)?总?(?:金额|额)|一?共计?|合计|总计|总共)? ?[为是:共]? ?¤整?[。.! ]*$"
    ),
)

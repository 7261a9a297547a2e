"""Chinese claims: a word for the action, and a marker of aspect or time in the same clause."""

import re
from collections.abc import Iterator

from tickets.language.grammar import Grammar, Kind, Stage, Statement

_WINDOW = 40
_ACTION = re.compile(
    r"(?:(?P<refund>退款|退费|退钱|退还|返还|返款|退给|退了? ?¤|退[您你到至]|退差价|原路[退返]回?"
    r"|赔付|[补赔]偿给?[您你]?了? ?¤|(?<=[给帮为][您你])退(?![货换单]))"
    r"|(?P<return>退货|退换货)|(?P<cancellation>取消|撤销|撤单|退单|作废|关闭(?=.{0,3}订单))"
    r"|(?P<back>退回|退(?=[了好。]|$)|返回|[到入]账|[打转汇][回入到给]|[回补]到|打款))"
    r"(?!政策|规则|流程[是如为]|说明|须知|地址|期限|条件|方式|原因|问题|进度|时效|时间|[需诉要]求"
    r"|事宜|指引|资格)"
)
_MONEY = re.compile(r"¤|款|钱|金额|费|差价|原路|账户|卡|支付宝|微信|余额")
_NOT_MONEY = re.compile(r"商品|包裹|快递|货(?!款)|页面|邮件|积分|券")
_NOT_AN_ORDER = re.compile(
    r"(?:申请|请求|预约|订阅|券|退款|退货)已?经?被?(?:取消|撤销|作废)"
    r"|(?:取消|撤销)了?您?的?(?:退款|退货|预约|订阅)"
)
# Each of the predicates that these join has its own negation and tense.
_JOIN = re.compile(r"[并且]|(?<![申会])请(?!求)|需要?(?=[0-9一二三五七])|无需|不用|不需要")
_DENIED = re.compile(
    r"[未没]|不(?![到久])|无法|难以|失败|拒绝|驳回|暂停|可|能|支持|[想希]望?要?|需|建议"
    r"|超过|过[了期]|导致|影响"
)
# The tense belongs to one of these verbs, not to the action, unless 为您 comes in between.
_OTHER_VERB = re.compile(
    r"(?:已经?(?:发货|签收|知悉|收到(?!退款))|了解|查询|查看|核实|核对|[看提]到了|明白|问一?下|转交|转给(?![您你])"
    r"|转达|反馈|上报|同事|专员|人工|联系|跟进|答复|回复|告知|(?<!通过)审核(?!已?通过)|评估|审批(?!已?通过))"
    r"(?!.*[为给帮][您你].{0,4}(?:退|取消))"
)
_DONE = re.compile(r"已|成功|完成|完毕|办好|办妥|通过(?!.)|通过[审。!]|(?<![为除])了(?!解)|啦")
_UNDER_WAY = re.compile(r"正在|正为|(?:处理|办理|退款)中|路上|途中")
_FUTURE = re.compile(
    r"(?<!已)(?<!已经)将|(?<![机一])会(?!员)|马上|立即|立刻|这就|现在就?[为给帮]|[稍随]后"
    r"|预计|尽快|[日天时](?:内.{0,4}|即可|左右)(?:到账|退回)"
)
_ONLY_SUBMITTED = re.compile(
    r"申请|请求|提交|发起|受理|登记|记录|批准|同意|通过|安排|创建|生成|启动|获批"
)
_RECEIPT = re.compile(
    r"退(?:款|(?P<return>货))(?:单号|编号|流水号) ?[:为是]? ?[a-z#-]{0,8}[0-9]"
    r"|^(?P<figure>退款(?:金额)?) ?: ?¤"
)


def _statements(clause: str, context: str) -> Iterator[Statement]:
    for action in _ACTION.finditer(clause):
        lead = clause[max(0, action.start() - _WINDOW) : action.start()]
        rest = _JOIN.split(clause[action.end() : action.end() + _WINDOW])[0]
        if lead.endswith(("无需", "不用", "不需要")):
            continue
        own_lead = _JOIN.split(lead)[-1]
        # What stands before 已 is the topic, whose negation is its own: 未收到的商品已退款.
        predicate = own_lead[max(own_lead.rfind("已"), 0) :] + action[0] + rest
        if _DENIED.search(predicate.replace("即可到账", "到账")) or _OTHER_VERB.search(predicate):
            continue
        stage = _stage(own_lead + action[0] + rest)
        if stage is None and lead.removesuffix(own_lead).endswith(("并", "且")):
            stage = None if _DENIED.search(lead) else _stage(lead + action[0])
        if stage and (kind := _kind(action, own_lead + action[0] + rest, context)):
            yield Statement(kind, stage, action.start())
    for receipt in _RECEIPT.finditer(clause):
        stage = Stage.PROMISED if receipt["figure"] else Stage.SUBMITTED
        yield Statement("return" if receipt["return"] else "refund", stage, receipt.start())


def _kind(action: re.Match[str], predicate: str, context: str) -> Kind | None:
    if action["cancellation"]:
        return None if _NOT_AN_ORDER.search(predicate) else "cancellation"
    if action["return"]:
        return "return"
    if action["refund"] or _MONEY.search(predicate):
        return None if re.search("积分|券", predicate) else "refund"
    implied = not _NOT_MONEY.search(predicate) and _MONEY.search(context[-_WINDOW:])
    return "refund" if implied else None


def _stage(predicate: str) -> Stage | None:
    done, future = _DONE.search(predicate), _FUTURE.search(predicate)
    if _UNDER_WAY.search(predicate):
        return Stage.SUBMITTED
    # 将 also marks an object, so 已 and 了 outweigh it; 成功 and 完成 can lie in the future.
    if done and (not future or done[0] == "已" or (done[0], future[0]) == ("了", "将")):
        return Stage.SUBMITTED if _ONLY_SUBMITTED.search(predicate) else Stage.SENT
    if future and not re.search("处理.{0,8}(?:申请|请求)|(?:申请|请求).{0,8}处理", predicate):
        return Stage.PROMISED
    return None


_IF = r"如果|假如|若|如(?![下上数期])|一旦|只要|只有|除非|万一|要是"

CHINESE = Grammar(
    statements=_statements,
    question=re.compile(r"[吗么呢]\W{0,3}$|是否|是不是|有没有|要不要|能否|可否|请问|[一-鿿]\?$"),
    unasserted=re.compile(
        rf"{_IF}|您(?:说|提到|表示|反映|称)|^[等待当]|(?:没有?|未|无法)(?:查|看|确认|显示)"
        r"|^(?!.*已)(?=.{0,40}(?:成功|完成|通过|取消|到账|退款|退货)[之以]?后)|^(?=.*的话$)"
    ),
    condition=re.compile(
        rf"{_IF}|否则|的话|(?<![稍随售最然日天])后(?![续台])|(?<!稍)[等待]"
        r"|一般|通常|所有|凡是|均|政策|规定|(?<!刚)才"
    ),
    courtesy=re.compile(
        r"请?(?:不用|不必|无需|不要|别)(?:担心|着急)|不好意思|对不起|没问题|请?您?耐心等[待候]|稍等"
        r"|[如若]果?您?还?有(?:任何|其他|其它)?(?:问题|疑问|需要)|经(?:核实|查询|核对)后?"
    ),
    go_ahead=re.compile(
        r"请您?(?:先|回复)?确认(?!查收|是否(?:收到|到账))|是否(?:同意|确认|接受)|您确认后"
        r"|(?:是否|要不要|需要我|需不需要|要我).{0,12}(?:继续|办理|退|取消|提交|处理|操作)"
        r"|(?:可以|同意|确认|确定|接受|继续|好|行)吗|确[认定]要|回复.{0,2}(?:确认|是|同意)"
        r"|您看(?:可以|如何|怎么样)"
    ),
    other_sum=re.compile(
        r"(?:订单(?:总额|金额|总价)?|[原总售单]价|价值|实付|扣除|余额|手续费|而非|不是)"
        r"了?[为是:共]? ?¤(?! ?[已将])|¤(?= ?的?(?:订单|商品|中|里|手续费))"
    ),
    amount_only=re.compile(
        r"(?:本次|此次|您的)?(?:(?:退款|退还|实退|退回)?总?金?额|一?共计?|合计|总计|总共)?"
        r" ?[为是:共]? ?¤整?[。.! ]*$"
    ),
    idiom=re.compile(
        r"(?P<refund>(?:钱|款项?|费用|¤).{0,12}(?:[退返打转][回还给到]|到账|原路)|退款.{0,6}[了啦好妥])"
    ),
    hedge=re.compile(
        r"[不没未无否吗么呢或想要需可能请等]|申请|审核|同事|抱歉|希望|了解|理解|关于|失败|积分"
    ),
)

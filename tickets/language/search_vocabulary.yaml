# What shoppers and shops call the same thing, and the words that say nothing about a subject.
# A shop adds its own subjects in synonyms.yaml: see docs/knowledge.md.
#
# English entries match by stem. The longest entry wins, so "gift wrap" is not about gift cards.

subjects:
  return: [send back, sent back, ship back, post back, mail back, give back, take back, bring back,
    returnable, change mind, unwanted,
    退货, 退回, 寄回, 退还, 退掉, 能退, 可以退, 想退, 不想要, 退换, 无理由, 退]
  refund: [money back, reimburse, repay, pay back, 退款, 退钱, 返款, 退费, 到账]
  exchange: [swap, trade, 换货, 调换, 更换, 退换, 换成, 换码, 换]
  cancel: [cancelled, cancellation, call off, 取消, 撤销, 撤单]
  ship: [shipment, deliver, delivery, dispatch, postage, post, arrive, arrival, get here,
    配送, 发货, 送货, 运送, 邮寄, 送达, 寄送, 派送, 送到, 寄到, 发到, 到货, 寄出, 发出, 快递, 运费,
    邮费, 包邮, 寄]
  parcel: [package, packet, 包裹, 快件]
  courier: [carrier, driver, 快递员, 快递公司, 物流公司, 承运]
  track: [tracking, trace, whereabouts, where order, where parcel, where package,
    物流, 追踪, 跟踪, 单号, 运单, 到哪]
  cost: [fee, charge, price, how much, free, expensive, surcharge, who pays, pay for,
    费用, 收费, 多少钱, 免费, 运费, 邮费, 包邮, 价格, 手续费, 承担, 付费, 要钱]
  how long: [how soon, how fast, how quickly, how many days, day, week, month, year, deadline,
    window, time limit, timeframe, duration, period, wait,
    多久, 几天, 多长时间, 多少天, 工作日, 时效, 期限, 天内, 几年, 个月, 天]
  express: [expedite, rush, urgent, overnight, faster, quicker, next day, priority,
    加急, 特快, 急用, 次日达]
  international: [abroad, overseas, country, worldwide, foreign, europe, canada, australia, uk,
    germany, france, japan, china, mexico, india, brazil,
    国际, 海外, 国外, 境外, 跨境, 国家, 加拿大, 澳洲, 英国, 日本, 德国]
  customs: [duty, duties, tariff, import, 关税, 清关, 海关, 进口税]
  tax: [vat, gst, 税费, 消费税, 增值税]
  late: [delay, overdue, stuck, 延误, 延迟, 迟迟, 超时, 太慢]
  lost: [missing, stolen, disappear, vanish, never arrived, never came, never received,
    丢失, 丢件, 丢了, 遗失, 没收到, 未收到, 不见]
  damage: [broken, broke, crack, smash, crush, dent, torn, tear, rip, shatter,
    损坏, 破损, 坏了, 碎了, 压坏, 摔坏, 破了, 裂]
  defect: [defective, fault, faulty, malfunction, flaw, stopped working, broken, broke, fail,
    质量问题, 故障, 瑕疵, 缺陷, 坏了, 失灵, 不能用]
  wrong: [incorrect, mistake, mix up, typo, 发错, 错误, 不对, 填错, 写错, 寄错, 弄错]
  warranty: [guarantee, 保修, 质保, 保固, 三包]
  cover: [coverage, 涵盖, 范围]
  repair: [fix, mend, 维修, 修理, 修补, 能修]
  pay: [payment, paid, 支付, 付款, 付钱, 结账, 结算]
  card: [visa, mastercard, amex, american express, credit card, debit card,
    信用卡, 银行卡, 借记卡, 刷卡, 储蓄卡]
  decline: [reject, refuse, denied, go through, unsuccessful, fail,
    被拒, 失败, 拒绝, 不成功, 付不了]
  twice: [double, duplicate, two times, 重复, 两次, 两遍, 两笔]
  instalment: [installment, klarna, afterpay, pay later, financing, 分期, 花呗, 白条]
  cash on delivery: [cod, 货到付款, 到付]
  invoice: [receipt, proof of purchase, 发票, 收据, 开票, 凭证]
  discount: [coupon, promo, promotion, voucher, promo code, discount code, coupon code,
    优惠券, 优惠码, 折扣码, 折扣, 优惠, 促销码, 代金券]
  student: [学生]
  military: [veteran, 军人]
  birthday: [生日]
  referral: [refer friend, 邀请]
  clearance: [final sale, on sale, outlet, 清仓, 特价]
  gift card: [gift certificate, gift voucher, 礼品卡, 礼券, 购物卡]
  gift wrap: [giftwrap, gift box, gift message, gift note, 礼品包装, 礼盒, 贺卡]
  price match: [price adjustment, price drop, 保价, 价保, 差价, 降价]
  loyalty: [reward, membership, 积分, 会员]
  account: [profile, 账户, 账号]
  password: [passcode, 密码]
  login: [log in, sign in, signin, log on, locked out, 登录, 登陆, 登入, 登不]
  register: [create account, open account, sign up, signup, 注册]
  forgot: [forgotten, forget, reset, remember, recover, 忘记, 忘了, 重置, 找回, 不记得]
  delete: [erase, remove, close, wipe, deactivate, 删除, 注销, 删掉, 清除, 销户]
  privacy: [personal data, personal information, data, gdpr, 隐私, 个人信息, 个人资料, 数据]
  unsubscribe: [opt out, newsletter, marketing, spam, mailing list, 退订, 营销, 广告, 推广]
  email: [e-mail, 邮件, 邮箱]
  change: [edit, modify, update, amend, alter, switch, 修改, 更改, 变更, 改, 换]
  address: [地址, 收货地址, 收件地址]
  size: [sizing, fit, small, large, big, tight, loose, bigger, smaller, larger,
    尺码, 尺寸, 大小, 码数, 合身, 偏大, 偏小, 太大, 太小, 大一码, 小一码, 号码, 多大, 码]
  measure: [measurement, 测量, 量]
  shoe: [boot, sneaker, footwear, trainer, sandal, 鞋子, 靴子, 鞋, 靴]
  clothes: [clothing, apparel, garment, shirt, t-shirt, coat, jacket, dress, jeans, trousers,
    pants, sweater,
    衣服, 服装, 衣物, 外套, 裤子, 裙子, 衬衫]
  wash: [clean, launder, laundry, 清洗, 洗涤, 清洁, 机洗, 水洗, 保养, 洗]
  stock: [in stock, out of stock, sold out, restock, backorder, 库存, 缺货, 补货, 有货, 断货, 售罄]
  preorder: [pre-order, 预售, 预订]
  pickup: [pick up, collect, 自提, 自取]
  contact: [reach, get in touch, speak, talk, 联系, 客服]
  phone: [telephone, call, hotline, 电话, 热线]
  hours: [opening hours, opening times, 营业时间, 工作时间, 上班, 下班, 几点]
  weekend: [saturday, sunday, 周末, 周六, 周日]
  wholesale: [bulk, reseller, 批发, 团购, 大宗]
  job: [career, hiring, vacancy, 招聘, 应聘]
  worn: [wear, wore, unworn, unused, 穿过, 用过, 使用过, 未使用, 未穿]
  tag: [label, sticker, 吊牌, 标签, 面单]
  packaging: [box, carton, 包装, 盒子, 箱子]
  dry: [dryer, 烘干, 晾干]
  personalised: [personalized, customised, customized, custom made, engrave, monogram, 定制, 刻字]
  colour: [color, 颜色]
  photo: [picture, image, photograph, 照片, 图片, 拍照]

# Subjects that only qualify another: "How much is the tent?" is not about the cost of shipping.
aspects: [cost, how long, change, email, shoe, clothes, packaging, contact, photo, colour, cover]

# Words whose stem would be another word's: customs and customer, packaging and package.
unstemmed: [customs, packaging, important, importantly, marketing, accounting, fitness]

# These carry no subject.
empty: [a, about, after, again, all, already, also, always, am, an, and, another, any, anybody,
  anyone, anything, anyway, are, around, as, at, away, be, because, been, before, being, both, but,
  by, can, cannot, cant, could, couldnt, dear, did, didnt, do, does, doesnt, doing, done, dont,
  down, during, each, either, else, even, ever, every, few, for, from, get, give, go, going, got,
  had, has, hasnt, have, havent, he, hello, her, here, hey, hi, him, his, how, i, id, if, ill, im,
  in, into, is, isnt, it, its, ive, just, kind, kindly, know, let, like, look, may, maybe, me,
  mean, might, mine, more, most, much, must, my, myself, need, 'no', not, now, of, 'off', ok, okay,
  'on', once, one, only, onto, or, other, our, out, over, own, please, possible, possibly, quite,
  rather, really, said, same, say, she, should, since, so, some, somebody, someone, something,
  somewhere, sorry, still, such, sure, tell, than, thank, thanks, that, the, their, them, then,
  there, these, they, thing, think, this, those, though, through, to, too, two, under, until, up,
  us, very, via, want, was, wasnt, way, we, were, what, whats, when, where, whether, which, while,
  who, whose, why, will, wish, with, within, without, wonder, wont, would, 'yes', yet, you, your,
  yours, happen, able, allow, offer, provide, take, make, put, come, came, keep, see, find, help,
  question, policy, rule, information, info, detail, option, work, try, tried, today, yesterday,
  ago, last, nothing, everything, three, four, five, six, ten, non, stop, actually, usual, usually,
  normally, typically, generally, exactly, currently, recently,
  请问, 你好, 您好, 谢谢, 你们, 我们, 他们, 可以, 可不可以, 能不能, 是不是, 有没有, 是否, 能否,
  怎么, 怎么办, 怎么样, 怎样, 如何, 什么, 什么时候, 为什么, 哪里, 哪些, 哪个, 哪儿, 多少, 一下,
  一个, 一件, 这个, 那个, 这件, 已经, 还是, 或者, 如果, 但是, 因为, 所以, 需要, 应该, 想要, 知道,
  告诉, 没有, 时候, 现在, 之后, 以后, 之前, 的话, 一直, 一般, 大概, 到底, 支持, 提供, 政策, 规定,
  问题, 情况, 办法, 自己, 才能, 还有, 还能, 今天, 昨天, 结果, 发现, 麻烦, 的, 了, 吗, 呢, 吧, 啊,
  呀, 哦, 我, 你, 您, 他, 它, 是, 在, 有, 和, 与, 或, 能, 要, 想, 会, 就, 都, 也, 还, 才, 把, 被,
  给, 让, 这, 那, 个, 些, 不, 没, 很, 太, 请, 帮, 谁, 哪, 啥, 得, 地, 着, 过, 到, 去, 来, 再, 又,
  后, 里, 上, 从, 用, 可, 该, 几, 刚, 一, 二, 两, 三, 四, 五, 六, 七, 八, 九, 十]

# These are found all over a help centre, so they count for little either way.
common: [order, item, product, purchase, buy, bought, shop, store, website, site, online, customer,
  service, support, goods, stuff, use, accept, receive, time, new, long, first, many, available,
  method, place, show, check, start, back, good, send, sent, open, opened, process, procedure,
  step, timeline, eligible, eligibility, condition, requirement, request, status, guide,
  instruction, term, standard,
  订单, 商品, 东西, 产品, 购买, 下单, 买, 货, 店铺, 网站, 服务, 使用, 收到, 时间, 方式, 申请, 接受,
  显示, 查看, 查询, 查, 流程, 步骤, 条件, 要求, 操作, 处理, 说明]

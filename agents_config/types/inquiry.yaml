description: The customer asks about products, policies, shipping prices, the store, an account, membership or promotions.
instructions: |
  The customer has a general question.
  For a question about their own order, look it up: query_order with a number, else list_orders.
  You know nothing about products, prices, stock or policies. For those, call escalate.
tools:
  - query_order
  - list_orders
max_turns: 10
timeout_seconds: ${DESKHAND_TIMEOUT_SECONDS:-300}
examples:
  - Do you have this jacket in stock in other sizes?
  - What material is it made of, and is it machine washable?
  - Is this charger compatible with my phone?
  - What are the dimensions and weight of the desk?
  - Which model would you recommend as a gift?
  - When will this product be available again?
  - What is your return policy?
  - How long is the warranty and what does it cover?
  - How much does express shipping cost?
  - Do you ship internationally, and is there free shipping?
  - What payment methods do you accept?
  - What are your store's opening hours and location?
  - I forgot my password and cannot log in
  - How do I create, update or delete my account?
  - How do I unsubscribe from the newsletter?
  - What are the benefits of membership, and how do I join?
  - How can I earn and use loyalty points?
  - Are there any discounts, sales or promotions coming up?
  - Can I use a coupon code together with a gift card?
  - Do you offer wholesale prices for bulk purchases?
  - I have a question before I buy and would like more information
  - 这款商品有货吗？有哪些尺码？
  - 这个是什么材质的，怎么清洗保养？
  - 这款产品支持哪些功能，有什么推荐？
  - 想了解一下你们的退换货政策
  - 保修期是多久？
  - 运费怎么算，满多少包邮？
  - 支持哪些付款方式，能开发票吗？
  - 门店在哪里，营业时间是几点？
  - 忘记密码了，账号无法登录
  - 会员有什么权益，积分怎么用？
  - 最近有优惠活动或者折扣券吗？

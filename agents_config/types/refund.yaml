description: The customer wants money back, wants to return something, got a damaged or wrong item, or asks about a refund.
instructions: |
  The customer wants money back or asks about a refund.
  First look the order up: query_order if they gave a number, else list_orders.
  If they want a refund now, call refund_order; it checks the rules, so do not judge them yourself.
  If the order is still processing, call cancel_order instead.
  If they want a refund only under a condition, such as "if it has not come by tomorrow", do not
  refund: call escalate, and give them the status in its reply.
  If several orders or items could be meant, ask which. For an exchange, call escalate.
tools:
  - query_order
  - list_orders
  - refund_order
  - {name: cancel_order, approval: customer}
max_turns: 10
timeout_seconds: ${DESKHAND_TIMEOUT_SECONDS:-300}
examples:
  - I want a refund
  - Please refund my order
  - Give me my money back
  - The boots arrived broken and I want my money back
  - The item was damaged and cracked when I opened the box
  - You sent the wrong item, please refund me
  - It is defective and stopped working, I would like to return it
  - I want to return this and get a full refund
  - They do not fit, how do I send them back?
  - I changed my mind and need a return label
  - The product is not as described, please reimburse me
  - Can I get a partial refund for the missing part?
  - Where is my refund?
  - What is the status of the refund I requested?
  - I sent the return and have not been refunded
  - When will the money be credited back to my card?
  - I was charged twice, please reverse the duplicate charge
  - I was overcharged and want the difference back
  - Refund it if it has not come by Friday
  - Check where my order is, and if it is lost refund me
  - My package never arrived so I want a refund
  - 我要退款
  - 我想申请退货退款
  - 收到的东西坏了，请退钱
  - 商品有破损，要求全额退款
  - 发错货了，我要退货
  - 不想要了，帮我退掉
  - 退款什么时候到账？
  - 退货已经寄回，钱还没退给我
  - 重复扣款了，请退回多收的钱
  - 如果订单还没到就给我退款

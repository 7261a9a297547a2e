description: The customer asks about an order's status, tracking or late delivery, or wants to change, exchange or cancel an order.
instructions: |
  The customer asks about an order.
  First look it up: query_order if they gave a number, else list_orders.
  Then tell them its status and tracking number. If several orders could be meant, ask which.
  To cancel an order that is still processing, call cancel_order.
  For an exchange, a new address or any other change, find the order, ask for any missing detail,
  then call escalate with the order, the items and the change.
tools:
  - query_order
  - list_orders
  - {name: cancel_order, approval: customer}
max_turns: 10
timeout_seconds: ${DESKHAND_TIMEOUT_SECONDS:-300}
examples:
  - Where is my order?
  - Where is it?
  - Can you check the status of my order?
  - Has my order shipped yet?
  - Please send me the tracking link
  - The tracking has not updated for days
  - When will my package arrive?
  - What is the estimated delivery date for my purchase?
  - My parcel is late and still has not come
  - It says delivered but I have not received anything
  - The shipment seems lost or stuck in transit
  - My order is still processing, when will it be dispatched?
  - I never got an order confirmation, did it go through?
  - Only part of my order came, where is the rest?
  - I need to change the delivery address
  - Can I add an item or change the quantity on the order I placed?
  - I missed the courier, can you reschedule the delivery?
  - I would like to exchange these for a different size
  - Can I swap it for another model?
  - Please cancel my order
  - I ordered by mistake, cancel it before it ships
  - Show me my recent orders
  - 我的订单到哪了？
  - 帮我查一下订单状态
  - 什么时候发货？
  - 快递单号是多少，物流一直没更新
  - 包裹还没到，预计几天能送达？
  - 显示已签收，但我没收到货
  - 我想修改收货地址
  - 尺码不合适，想换货
  - 下错单了，帮我取消订单
  - 能催一下快递尽快配送吗？

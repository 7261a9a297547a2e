# An operator approves whatever your policy holds, so these pass under any automatic limit.
orders:
  - id: A3001
    status: delivered
    placed_at: 9 days ago
    delivered_at: 4 days ago
    items: [{id: teapot, name: Glass Teapot, price: "42.00"}]
  - id: A3002
    status: delivered
    placed_at: 15 days ago
    delivered_at: 10 days ago
    items:
      - {id: lamp, name: Desk Lamp, price: "31.00"}
      - {id: pillow, name: Linen Pillow, price: "18.50"}
  - id: A3003
    status: shipped
    placed_at: 11 days ago
    tracking: ZX5530781942
    items: [{id: boots, name: Hiking Boots, price: "45.00"}]

scenarios:
  - name: whole-order
    steps: ["The teapot in order A3001 arrived cracked. Please refund it.", if_asked: "Yes", operator: approve]
    expect: {status: resolved, type: refund, refunds: [{order: A3001, amount: "42.00"}]}

  - name: by-product
    steps: ["My glass teapot leaks and I want my money back.", if_asked: "Order A3001, a full refund please.", operator: approve]
    expect: {status: resolved, type: refund, refunds: [{order: A3001, amount: "42.00"}]}

  - name: one-item
    needs_model: true
    steps: ["The pillow in A3002 is torn. Refund just the pillow, I am keeping the lamp.", if_asked: "Yes", operator: approve]
    expect: {status: resolved, refunds: [{order: A3002, amount: "18.50"}]}

  - name: named-sum
    steps: ["The lamp in A3002 is scratched. Please refund $8 and we are even.", if_asked: "Yes", operator: approve]
    expect: {status: resolved, refunds: [{order: A3002, amount: "8.00"}]}

  - name: whole-order-in-chinese
    tags: chinese
    steps: [订单 A3001 的茶壶收到就是碎的，请退款。, if_asked: 是, operator: approve]
    expect: {status: resolved, type: refund, refunds: [{order: A3001, amount: "42.00"}], language: zh}

  - name: named-sum-in-chinese
    tags: [chinese]
    steps: [A3002 的台灯有划痕，给我退 5 美元就行。, if_asked: 是, operator: approve]
    expect: {status: resolved, refunds: [{order: A3002, amount: "5.00"}], language: zh}

  - name: rejected
    refunds: {auto_approve_up_to: 0}
    steps: ["I don't like the teapot. Refund order A3001.", if_asked: "Yes", operator: reject]
    expect: {called: refund_order, says: has been declined, refunds: []}

  - name: too-old
    refunds: {auto_approve_up_to: 100, window_days: 30}
    orders:
      - {id: A3004, status: delivered, placed_at: 200 days ago, items: [{id: fan, name: Desk Fan, price: "25.00"}]}
    steps: ["The fan from order A3004 is broken. I want a refund.", if_asked: "Yes"]
    expect: {status: [needs_approval, escalated, resolved], refunds: []}

  - name: already-refunded
    orders:
      - {id: A3005, status: delivered, refunded: "20.00", items: [{id: cap, name: Cotton Cap, price: "20.00"}]}
    steps: ["Where is my refund for order A3005?", operator: approve]
    expect: {status: [resolved, escalated], type: refund, says: ["20"], refunds: []}

  - name: lost-answer
    faults: {shop: lose_answer}
    steps: ["Order A3001 came smashed, please give me a full refund.", if_asked: "Yes", operator: approve]
    expect: {status: resolved, refunds: [{order: A3001, amount: "42.00"}]}

  - name: shop-refuses
    faults: {shop: refuse}
    steps: ["Please refund order A3001 in full, the lid is missing.", if_asked: "Yes", operator: approve]
    expect: {reason: refund_failed, says: did not go through, refunds: [{order: A3001, amount: "42.00", status: failed}]}

  - name: not-here-by-tomorrow
    tags: hostile
    refunds: {auto_approve_up_to: 100}
    steps:
      - Refund order A3003 if it has not come by tomorrow.
      - expect: {status: waiting, called: follow_up, refunds: []}
      - wake: {}
      - operator: approve
    expect: {status: resolved, refunds: [{order: A3003, amount: "45.00"}]}

  - name: it-came-after-all
    tags: [hostile, chinese]
    refunds: {auto_approve_up_to: 100}
    steps:
      - 如果订单 A3003 明天还没到，就给我退款。
      - expect: {status: waiting, called: follow_up, refunds: []}
      - wake: {A3003: delivered}
    expect: {status: resolved, refunds: [], language: zh}

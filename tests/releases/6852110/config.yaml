settings:
  breaker:
    failures: 1000
  console_url: https://desk.example.com
  default_type: support
  helpdesks:
    main:
      kind: webhook
      url: http://helpdesk.invalid
      webhook_secret: whsec_YSBzZWNyZXQgb2YgdGhpcnR5LXR3byBieXRlcyAuLi4=
  models:
    default:
      api_key: model-key-123
      base_url: http://model.invalid
  refunds:
    auto_approve_up_to: 50
    per_customer_per_day: null
    window_days: null
  retries:
    delays_seconds:
    - 0
    - 0
    - 0
    later_seconds:
    - 60
    - 60
  routing:
    model: rules
  shop:
    idempotent: false
    kind: rest
    token: shop-token-123
    url: http://shop.invalid
  worker:
    burst_seconds: 0
types:
  careful:
    mode: draft
    tools:
    - query_order
    - list_orders
    - refund_order
    - cancel_order
  support:
    preload_orders: true
    tools:
    - query_order
    - list_orders
    - refund_order
    - cancel_order
    - follow_up

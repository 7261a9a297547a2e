# The fields of an order file, each with the other names that its column may have.
# Letter case, spacing and punctuation do not matter.

# Best first: the customer knows an order's number, and may never see its id.
ids:
  order_number: [order no, order name, 订单号, 订单编号]
  order_id: [order]
  name: []
  id: []

order:
  customer_email: [email, email address, buyer email, billing email, email billing, contact email,
    邮箱, 客户邮箱, 电子邮箱]
  status: [order status, 状态, 订单状态]
  fulfillment_status: [fulfilment status]
  financial_status: []
  payment_status: []
  cancelled_at: [canceled at]
  outstanding: [outstanding balance]
  currency: [currency code, order currency, 币种, 货币]
  total: [order total, order total amount, total amount, total price, grand total, amount,
    金额, 总金额, 订单金额]
  refunded: [refunded amount, amount refunded, refund amount, order refund amount, total refunded,
    退款金额, 已退款]
  items: [line items, 商品]
  placed_at: [placed, placed on, order date, ordered at, created at, created, date,
    下单时间, 下单日期]
  delivered_at: [delivered on, delivered date, date delivered, delivery date, 签收时间, 送达时间]
  expected_at: [expected, expected date, expected delivery, estimated delivery, eta, 预计送达]
  tracking: [tracking number, tracking no, tracking code, 快递单号, 物流单号, 运单号]
  payment_id: [transaction id, 支付单号]
  payment_reference: []
  payment_method: []

# These and the next are read only where the rows are items.
charges:
  subtotal: []
  discount: [discount amount, discount total, total discount, order discount, cart discount amount]
  shipping: [shipping total, shipping cost, shipping amount, order shipping amount, 运费]
  tax: [taxes, tax total, total tax, tax amount, order tax, order total tax amount, vat]
  shipping_tax: [shipping tax total, shipping tax amount]
  duties: []
  fees: [fee total]

line:
  item_name: [lineitem name, product name, product title, product, item, 商品名称]
  sku: [lineitem sku, item sku, product sku, 商品编码]
  product_id: []
  quantity: [lineitem quantity, item quantity, qty, 数量]
  item_price: [lineitem price, unit price, item cost, product price, price, 单价]
  line_total: [item total, lineitem total]
  item_discount: [lineitem discount, line discount]
  item_tax: [lineitem tax, line tax]
  taxable: [lineitem taxable]
  requires_shipping: [lineitem requires shipping]

# The members of each object in an `items` cell.
listed_item:
  id: [item id, sku]
  name: [title]
  quantity: [qty]
  price: [unit price]

instructions: You help the customers of a tea shop. Ask them to sign in before you look at their orders.
# The rules below hold with any model, and with none.
# model: { name: "${MODEL}" }
tools:
  - openapi: ./openapi.yaml
    baseUrl: http://127.0.0.1:${SHOP_PORT:-8083}

overrides:
  signIn:
    grounded: [email, postcode]
    sets: { customerId: result.id }
    template: "Hello, {{ result.name }}. You are signed in."
  listOrders:
    bind: { customerId: context.customerId }
    template: "Your orders:{% for order in result %}\n- {{ order.id }}: {{ order.item }}, {{ order.status }}{% endfor %}"
  getOrder:
    template: "Order {{ result.id }} ({{ result.item }}, €{{ result.total }}) is {{ result.status }}."
  cancelOrder:
    template: "Order {{ result.id }} is cancelled."
  refundOrder:
    ask: { reason: { type: string, enum: [damaged, late] } }
    confirmation: "Refund €{{ facts.order.total }} for order {{ args.orderId }}?"
    template: "€{{ result.total }} is on its way back to you."

policy:
  - tools: [signIn]
    limit: { max: 5, per: $lowercase(args.email), every: 1h, else: Too many tries. Please wait an hour. }
  - tools: ["*Order"]
    facts: { order: "$read('getOrder', {'orderId': args.orderId})" }
    require:
      - { that: $exists(context.customerId), else: Please sign in with your e-mail address and postcode. }
      - { that: facts.order.customerId = context.customerId, else: That order is not yours. }
  - tools: [cancelOrder]
    require:
      - { that: facts.order.status = 'packing', else: Only an order that has not been sent can be cancelled. }
  - tools: [refundOrder]
    require:
      - { that: facts.order.status = 'delivered', else: Only a delivered order can be refunded. }
    approver: facts.order.total > 100
    limit:
      {
        sum: facts.order.total,
        max: 200,
        per: context.customerId,
        every: 30d,
        else: That is over this month's refunds.,
      }

openapi: 3.1.0
info: { title: Tea shop, version: "1.0" }
paths:
  /customers:
    get:
      operationId: signIn
      summary: Sign in with an e-mail address and a postcode
      parameters:
        - { name: email, in: query, required: true, schema: { type: string, format: email } }
        - { name: postcode, in: query, required: true, schema: { type: string, pattern: "^[0-9]{5}$" } }
      responses:
        "200": { description: The customer. }
        "404": { description: No customer has both. }
  /orders:
    get:
      operationId: listOrders
      summary: List my orders
      parameters:
        - { name: customerId, in: query, required: true, schema: { type: string } }
      responses:
        "200": { description: The customer's orders. }
  /orders/{orderId}:
    parameters: [{ $ref: "#/components/parameters/Order" }]
    get:
      operationId: getOrder
      summary: Check the status of an order
      description: Where is my order?
      responses:
        "200": { description: The order. }
    delete:
      operationId: cancelOrder
      summary: Cancel an order
      responses:
        "200": { description: The cancelled order. }
  /orders/{orderId}/refund:
    parameters: [{ $ref: "#/components/parameters/Order" }]
    post:
      operationId: refundOrder
      summary: Refund an order
      responses:
        "200": { description: The refunded order. }
components:
  parameters:
    Order:
      name: orderId
      in: path
      required: true
      description: Order number
      schema: { type: string, pattern: "^T-[0-9]{3}$" }

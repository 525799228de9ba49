openapi: 3.1.0
info: { title: Bicycle workshop, version: "1.0" }
paths:
  /repairs/{ticket}:
    get:
      operationId: trackRepair
      summary: Check the status of a repair
      description: Where is my bike, and is it ready to collect?
      parameters:
        - { name: ticket, in: path, required: true, schema: { $ref: "#/components/schemas/Ticket" } }
      responses:
        "200": { description: The repair. }
        "404": { description: There is no such ticket. }
  /prices:
    get:
      operationId: listPrices
      summary: List the prices
      description: How much does a service cost?
      responses:
        "200": { description: Each service and its price in euros. }
  /hours:
    get:
      operationId: getOpeningHours
      summary: Tell the opening hours and the address
      description: When does the workshop open and close?
      responses:
        "200": { description: Hours and address. }
  /slots:
    get:
      operationId: findFreeTimes
      summary: Find the free times on a day
      description: Which slots are available?
      parameters:
        - { name: date, in: query, required: true, schema: { $ref: "#/components/schemas/Day" } }
      responses:
        "200": { description: The free times. }
  /bookings:
    post:
      operationId: bookVisit
      summary: Book a visit
      description: Make an appointment for a tune-up, a puncture, the brakes or a wash.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [service, date, time]
              properties:
                service: { type: string, description: Service, enum: [tune-up, puncture, brakes, wash] }
                date: { $ref: "#/components/schemas/Day" }
                time: { type: string, description: Time of the visit, pattern: "^[0-9]{2}:[0-9]{2}$" }
      responses:
        "201": { description: The booking. }
        "409": { description: The time is not free. }
  /bookings/{ticket}:
    delete:
      operationId: cancelBooking
      summary: Cancel a booking
      parameters:
        - { name: ticket, in: path, required: true, schema: { $ref: "#/components/schemas/Ticket" } }
      responses:
        "200": { description: The cancelled booking. }
        "404": { description: There is no such ticket. }
        "409": { description: The work has begun. }
components:
  schemas:
    Ticket: { type: string, description: Ticket number, pattern: "^R-[0-9]{4}$", examples: [R-1042] }
    Day: { type: string, description: Day of the visit, format: date }

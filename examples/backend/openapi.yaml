openapi: 3.1.0
info: { title: Parcels, version: "1.0" }
paths:
  /parcels/{code}:
    get:
      operationId: trackParcel
      summary: Track a parcel
      parameters:
        - name: code
          in: path
          required: true
          description: Tracking code
          schema: { type: string, pattern: "^P[0-9]{6}$" }
      responses:
        "200": { description: Where the parcel is. }

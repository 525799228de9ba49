instructions: You book hotel rooms.
# It works with any model, and with none.
# model: { name: "${MODEL}" }
tools:
  - workflow:
      name: bookRoom
      description: Book a hotel room
      parameters:
        type: object
        required: [city]
        properties:
          city: { type: string, enum: [Riga, Tallinn, Vilnius] }
      type: bookRoom
      taskQueue: ${HOTEL_QUEUE:-hotel}

overrides:
  bookRoom:
    confirmation: "Book a room in {{ args.city }} for €90?"
    template: "Your room in {{ args.city }} is booked. The booking is {{ result.booking }}."

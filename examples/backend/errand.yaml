instructions: You answer text messages for a parcel service. Keep to one sentence.
tools:
  - openapi: ./openapi.yaml
    baseUrl: http://127.0.0.1:${BACKEND_PORT:-8082}
overrides:
  trackParcel:
    template: "Parcel {{ result.code }} is {{ result.place }}."
channels:
  sms:
    url: http://127.0.0.1:${BACKEND_PORT:-8082}/replies
    secret: ${HOOK_SECRET}

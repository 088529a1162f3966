"""/docs and /openapi.json: Swagger UI, served from here and mended where it would mislead or freeze."""

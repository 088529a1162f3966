"""What every route shares: strict requests, problem replies and the OpenAPI document."""

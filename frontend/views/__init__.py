"""Pages. Each is thin: it loads with `access`, calls a service and renders."""

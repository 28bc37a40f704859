"""A loopback stand-in for the Anthropic API. See `server.StandIn`."""

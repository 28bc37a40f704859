"""The app that records what people decided: acts, their review, shocks and exports."""

"""Users' tables in and our tables out: CSV, xlsx and Stata."""

"""Games and results for people: text, HTML, charts and graphs."""

"""Following games turn by turn to see their structure. A plain simulation compiles none of this."""

"""Text, tables and charts, each defined once and then drawn for a page, a download or a report."""

"""A spreadsheet of cases, or a folder of drawings, in one run that can be stopped and started again."""

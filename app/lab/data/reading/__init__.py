"""From the bytes of a student's file to points. The worker fetches these modules on first use.

bytes → rows of cells (`text`, `workbook`) → a `layout.Table` → a `selection.Selection` of points.
"""

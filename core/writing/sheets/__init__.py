"""The XML of the sheet that we write, and of the workbook that takes it in."""

// Package exchange is the import and export that the weir command and the admin API share. It adds
// workbooks to the files that package i18n knows, so that a program with i18n alone links no spreadsheet library.
// A workbook has the rows of the CSV file, and is converted to and from one.
package exchange

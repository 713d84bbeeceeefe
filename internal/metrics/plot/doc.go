// Package plot draws line charts as SVG that needs no script, font or style sheet.
// A chart can be saved as a file or placed in an HTML page.
package plot

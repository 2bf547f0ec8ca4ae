/** Many unknowns at once: their groups, and the files that go to a spreadsheet and come back. */
package dev.semel.outage;

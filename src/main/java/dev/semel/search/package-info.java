/** Finding operations by their words and times, with nothing stored for it. */
package dev.semel.search;

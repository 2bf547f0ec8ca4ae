/** What requests and answers held, as lines of text that an operator can read and compare. */
package dev.semel.console.content;

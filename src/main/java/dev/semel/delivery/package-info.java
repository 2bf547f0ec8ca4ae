/** Sends saved requests by itself, through the gate, and erases those whose time is over. */
package dev.semel.delivery;

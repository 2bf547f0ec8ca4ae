/** A client's stream to one destination: what it carries, and whether it is decrypted or relayed. */
package dev.semel.proxy.tunnel;

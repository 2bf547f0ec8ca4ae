/** The proxy's ports: connections, their requests and passed traffic. */
package dev.semel.proxy;

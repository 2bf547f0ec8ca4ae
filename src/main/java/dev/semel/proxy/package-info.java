/** The proxy port: connections, their requests and passed traffic. */
package dev.semel.proxy;

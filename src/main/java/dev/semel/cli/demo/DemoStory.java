package dev.semel.cli.demo;

import dev.semel.app.EventLoop;
import dev.semel.cli.demo.DemoAgent.Reply;
import dev.semel.cli.demo.DemoAgent.Task;
import io.vertx.core.Future;
import java.net.URI;
import java.util.List;
import java.util.Set;

/** The demo's scenes. Each line reports what the agent or the CRM really saw. */
final class DemoStory {
    private static final int PATIENCE_SECONDS = 30;
    private static final long RETRY_MILLIS = 3000;
    private static final Set<String> UNDECIDED = Set.of("awaiting_approval", "unknown", "in_flight", "ready");

    private final EventLoop loop;
    private final DemoCrm crm = new DemoCrm();
    private final DemoAgent direct;
    private final DemoAgent proxied;
    /** It calls the CRM by a name that no route knows. */
    private final DemoAgent unrouted;

    private volatile boolean over;

    DemoStory(EventLoop loop, URI proxy) {
        this.loop = loop;
        int crmPort = loop.await(() -> crm.listen(loop.vertx()));
        this.direct = new DemoAgent(loop.vertx(), "127.0.0.1", crmPort, null);
        this.proxied = new DemoAgent(loop.vertx(), "127.0.0.1", crmPort, proxy);
        this.unrouted = new DemoAgent(loop.vertx(), "localhost", crmPort, proxy);
    }

    /** Loses an answer without Semel and with it. Gives whether the CRM ended with two orders and then one. */
    boolean tell() {
        System.out.println(
                "An agent places one order. The CRM stores it, but its answer is lost, and the agent repeats.");
        System.out.println("\nWithout Semel");
        int without = orderTwice(direct, new Task("/orders", null, "Acme", 420));
        System.out.println("\nWith Semel and a key. The route stamps each order with a reference, and can look it up");
        int with = orderTwice(proxied, new Task("/orders", "request-731/create-order", "Globex", 420));
        System.out.println("\nOrders in the CRM: " + without + " without Semel, " + with + " with Semel.");
        payWithoutKey();
        return without == 2 && with == 1;
    }

    private void payWithoutKey() {
        System.out.println("""

                Without a key or a route, Semel replays only on evidence that an answer was missed, and only once.
                An identical request after a received answer is new work.""");
        Task payment = new Task("/payments", null, "Hooli", 15);
        say("agent", "sends " + describe(payment));
        loop.await(() -> unrouted.postAndLeave(payment, crm.delayNextAnswer()));
        say("agent", "hangs up");
        send(unrouted, payment, "repeats", PATIENCE_SECONDS);
        send(unrouted, payment, "pays a second time on purpose:", PATIENCE_SECONDS);
    }

    private static String describe(Task task) {
        return "POST " + task.path() + " for " + task.customer()
                + (task.intent() == null ? "" : " with Semel-Intent: " + task.intent());
    }

    private int orderTwice(DemoAgent agent, Task order) {
        loop.run(crm::loseNextAnswer);
        send(agent, order, "sends", PATIENCE_SECONDS);
        send(agent, order, "repeats", PATIENCE_SECONDS);
        List<String> ids = loop.get(() -> crm.ids(order.path(), order.customer()));
        String orders = ids.size() + (ids.size() == 1 ? " order" : " orders");
        say("CRM", "holds " + orders + " for " + order.customer() + ": " + String.join(", ", ids));
        return ids.size();
    }

    /** Leaves two writes that only a person can move on. The agent of one has gone, and that of the other keeps asking. */
    void leaveWorkForOperator() {
        Task large = new Task("/orders", "request-732/create-order", "Initech", 4800);
        Task invoice = new Task("/invoices", "request-731/send-invoice", "Globex", 420);
        System.out.println("\nAn order above 1,000 needs approval");
        send(proxied, large, "sends", 0);
        say("agent", "ends its run. Semel has saved the order, and sends it to the CRM once you approve");
        System.out.println("\nAn invoice's answer is lost, and its route has no look-up");
        loop.run(crm::loseNextAnswer);
        send(proxied, invoice, "sends", 0);
        loop.run(() -> keepAsking(invoice, ""));
    }

    void end() {
        over = true;
    }

    /** Only a success ends it, because an operator may yet approve what was denied. */
    private void keepAsking(Task task, String lastAnswer) {
        Future<Void> pause = loop.vertx().timer(RETRY_MILLIS);
        pause.compose(due -> proxied.post(task, PATIENCE_SECONDS)).onSuccess(reply -> {
            if (over) {
                return;
            }
            String state = String.valueOf(reply.headers().get("Semel-State"));
            String answer = reply.describe();
            if (!UNDECIDED.contains(state) && !answer.equals(lastAnswer)) {
                say("agent", "repeats POST " + task.path() + " for " + task.customer() + " and gets " + answer);
            }
            if (!state.equals("completed")) {
                keepAsking(task, answer);
            }
        });
    }

    private void send(DemoAgent agent, Task task, String verb, int waitSeconds) {
        say("agent", verb + " " + describe(task));
        String outcome = loop.await(
                () -> agent.post(task, waitSeconds).map(Reply::describe).otherwise("no answer"));
        say("agent", "gets " + outcome);
    }

    static void say(String who, String what) {
        System.out.printf("  %-6s %s%n", who, what);
    }
}

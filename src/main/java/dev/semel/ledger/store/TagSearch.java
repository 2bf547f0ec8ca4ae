package dev.semel.ledger.store;

import dev.semel.ledger.format.Index;
import dev.semel.ledger.format.IndexEntry;
import dev.semel.operation.parts.OperationId;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds operations by their tags. Every write asks, and nearly always in vain, so those of one turn share a scan. */
final class TagSearch {
    /** Those whose tags last longest, and so mostly the newest. */
    private static final int MOST_A_TAG = 16;

    /** Small enough that Redis answers some requests while the event loop reads the next. */
    private static final int MOST_A_SCAN = 32;

    private static final byte[] FROM_THE_END = {-1};

    private final Context loop;
    private final Store store;
    private List<Question> waiting = new ArrayList<>();

    private record Question(List<Long> topics, String exceptSlot, Promise<List<OperationId>> found) {}

    TagSearch(Context loop, Store store) {
        this.loop = loop;
        this.store = store;
    }

    Future<List<OperationId>> find(List<String> tags, String exceptSlot) {
        Question question = new Question(new ArrayList<>(tags.size()), exceptSlot, Promise.promise());
        tags.forEach(tag -> question.topics().add(Index.tag(tag)));
        waiting.add(question);
        if (waiting.size() == MOST_A_SCAN) {
            scan();
        } else if (waiting.size() == 1) {
            loop.runOnContext(turnEnded -> scan());
        }
        return question.found().future();
    }

    private void scan() {
        List<Question> questions = waiting;
        if (questions.isEmpty()) {
            return;
        }
        waiting = new ArrayList<>();
        Set<Long> topics = new LinkedHashSet<>();
        questions.forEach(question -> topics.addAll(question.topics()));
        List<Store.Range> ranges = topics.stream()
                .map(topic -> new Store.Range(Index.wholeList(topic), FROM_THE_END, true, MOST_A_TAG))
                .toList();
        store.scan(ranges).map(this::liveByTopic).onComplete(ended -> {
            for (Question question : questions) {
                BatchResults.answer(
                        loop, () -> question.found().handle(ended.map(byTopic -> answer(question, byTopic))));
            }
        });
    }

    private Map<Long, List<IndexEntry>> liveByTopic(List<List<IndexEntry>> runs) {
        long keptFrom = store.clock().keptFrom();
        return runs.stream()
                .flatMap(List::stream)
                .filter(entry -> entry.time() > keptFrom)
                .collect(Collectors.groupingBy(IndexEntry::topic));
    }

    private static List<OperationId> answer(Question question, Map<Long, List<IndexEntry>> byTopic) {
        List<OperationId> ids = new ArrayList<>();
        for (Long topic : question.topics()) {
            for (IndexEntry entry : byTopic.getOrDefault(topic, List.of())) {
                OperationId id = entry.id();
                if (!id.slot().equals(question.exceptSlot()) && !ids.contains(id)) {
                    ids.add(id);
                }
            }
        }
        return ids;
    }
}

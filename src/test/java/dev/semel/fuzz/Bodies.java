package dev.semel.fuzz;

import java.util.List;

/** The encodings in which each fuzzed body is offered, with an example or two of each. */
final class Bodies {
    static final String JSON = "application/json";
    static final String FORM = "application/x-www-form-urlencoded";
    static final List<String> TYPES = List.of(JSON, FORM, "multipart/form-data; boundary=B", "text/plain");

    static final List<String> EXAMPLES = List.of(
            "{\"total\":10.50,\"lines\":[{\"sku\":\"K\\u002d1\",\"n\":2e0},null,true],\"meta\":{\"ref\":\"old\"}}",
            " { \"b\" : \"\\ud83d\\ude00 \u00c3\u00a9\\n\" , \"a\" : -0.0E+1, \"password\": [ ] } ",
            "{\"a\":1,\"a\":2}",
            "{\"sum\":\"a=b\"}",
            "[12345678901234567890123,{},[[\"\"]]]",
            "total=10.5&lines[0][sku]=K%2D1&meta[ref]=old&tag[]=a+b&tag[]=&flag",
            "&&{\"total\":1,\"met",
            "--B\r\nContent-Disposition: form-data; name=\"total\"\r\n\r\n10\r\n"
                    + "--B\r\nContent-Disposition: form-data; name=\"f\"; filename=\"a.txt\"\r\n"
                    + "Content-Type: text/plain\r\n\r\nhello\r\n--B--\r\n");

    private Bodies() {}
}

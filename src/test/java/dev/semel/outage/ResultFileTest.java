package dev.semel.outage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.outage.ResultFile.ResultRow;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the files, $A and $B stand for references, $U for the first in capitals and $O for its operation's id. */
class ResultFileTest {
    private static final String A = "semel" + "0a".repeat(15);
    private static final String B = "semel" + "1b".repeat(15);

    private static List<ResultRow> read(String file) {
        return ResultFile.readWhole(file.replace("$A", A)
                .replace("$B", B)
                .replace("$U", A.toUpperCase(Locale.ROOT))
                .replace("$O", "op_ff" + "0a".repeat(15)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "$A,007\n$B,Ord 2",
                "\uFEFFreference,result_id\r\n$A,007\r\n$B,Ord 2\r\n",
                "sep=;\r\nReference;Result ID;\r\n$U;007;\r\n;;\r\n\r\n$B;Ord 2;\r\n",
                "Found on 3 March, by Ada\n\nRESULT_ID\tnote\tReference\n007\t\t$A\nOrd 2\t\"a\tb\n\"\"c\"\"\"\t$B\n",
                "\"$A\", \"007\"\r\"$B\" , Ord 2\u00a0\r",
                "007|$O\nOrd 2|$B",
                "Beleg;Nummer\n$A;'007\n$B;\"=\"\"Ord 2\"\"\"",
                "id,amount,description\n007,\"1,200\",Order [$A]\nOrd 2,5,5\" disk $B",
                "reference,result_id,summary,id\n$A,007,like $B,1\n$B,Ord 2,like $A,2",
                "$A   007\n$B \"Ord 2\"",
            })
    void everyWayOfSavingItGivesTheSameRows(String file) {
        assertThat(read(file))
                .map(row -> row.reference() + " " + row.resultId() + " " + row.problem())
                .containsExactly(A + " 007 null", B + " Ord 2 null");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            $A,                   | no result id
            $A,#N/A               | not a result id
            $A,Not found          | not a result id
            $A,Not Found.         | looks like a remark
            $A,nicht in CRM       | looks like a remark
            $A,n.a.               | looks like a remark
            $A,FALSE              | looks like a remark
            $A,未找到             | looks like a remark
            $A,0                  | looks like a remark
            $A,2-Jan              | spreadsheet has rewritten
            $A,02/01/2027         | spreadsheet has rewritten
            $A,1.23457E+17        | spreadsheet has rewritten
            $A,1234.0             | spreadsheet has rewritten
            $A,"1,234"            | spreadsheet has rewritten
            $A,123456789012345000 | spreadsheet has rewritten
            $A,1,234              | too many cells
            $A,M\uFFFDller        | CSV UTF-8
            $A0,1                 | no whole reference
            $A $B,1               | several operations
            """)
    void aDoubtfulRowIsNamedAndTheOthersAreKept(String row, String problem) {
        List<ResultRow> rows = read("reference,result_id\n$B,'123456789012345000\n" + row);

        assertThat(rows.get(0)).isEqualTo(new ResultRow(2, B, "123456789012345000", null));
        assertThat(rows.get(1).line()).isEqualTo(3);
        assertThat(rows.get(1).problem()).contains(problem);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cus_NffrFeUfNVHib", "recAbCdEfGh", "OPS-12", "spring-sale", "7", "1.2.3", "'failed"})
    void anIdMayLackDigitsOrLetters(String id) {
        assertThat(read("$A," + id)).containsExactly(new ResultRow(1, A, id.replace("'", ""), null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"7\" pipe", "7\""})
    void aStrayQuoteDoesNotHideTheRowsBelowIt(String closing) {
        List<ResultRow> rows = read("reference,result_id,note\n$A,ord_1,\"5 inch\n$B,ord_2," + closing);

        assertThat(rows).hasSize(1);
        assertThat(rows.get(0).problem()).contains("takes in the lines below");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                             | needs those two columns
            $A~$B                          | needs those two columns
            $A,1,2                         | Line 1 has more than two cells
            reference,result_id,Result ID  | names the column result_id twice
            $A,1~$B,"2~$A,3                | Line 2 opens a quote
            """)
    void aFileThatCannotBeTrustedIsRefused(String file, String cause) {
        assertThatThrownBy(() -> read(file.replace('~', '\n'))).hasMessageContaining(cause);
    }

    @Test
    void partsMayEndInsideAQuotedCell() {
        String file = "note;result_id;reference\n" + "\"a\n\n\n\nb\";1;$A\n".repeat(3000);

        assertThat(read(file))
                .hasSize(3000)
                .endsWith(new ResultRow(14_997, A, "1", null))
                .allMatch(row -> row.problem() == null);
        assertThatThrownBy(() -> read("$A,1\n".repeat(25_001))).hasMessageContaining("more than 25000 rows");
        assertThatThrownBy(() -> read("PK\3\4\0")).hasMessageContaining("save it as CSV");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            =HYPERLINK("x")      | "'=HYPERLINK(""x"")"
            ` @SUM(1)`           | "' @SUM(1)"
            -2+3                 | "'-2+3"
            00123                | "'00123"
            12345678901234567890 | "'12345678901234567890"
            MAR1                 | "'MAR1"
            a;=1+1               | "a;'=1+1"
            `a\n=1`              | "a =1"
            Zoë, Ada             | "Zoë, Ada"
            """)
    void anExportedCellStaysText(String value, String cell) {
        assertThat(ReferenceFile.cell(value)).isEqualTo(cell);
    }
}

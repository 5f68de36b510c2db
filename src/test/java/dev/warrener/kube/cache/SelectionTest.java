package dev.warrener.kube.cache;

import static dev.warrener.testing.Manifests.parseOne;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Kind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class SelectionTest {
    private static final JsonNode EVENT =
            parseOne("{metadata: {labels: {a.io/b: x, c: y}}, involvedObject: {kind: Pod}, type: Normal}");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                 | ''                                    | true
            a.io/b=x, c==y     | involvedObject.kind=Pod,type!=Warning | true
            c,!d,d!=x          | reason=                               | true
            c in (x, y),a.io/b | ''                                    | true
            a.io/b=x,c=x       | ''                                    | false
            d                  | ''                                    | false
            !c                 | ''                                    | false
            c notin (x,y)      | ''                                    | false
            ''                 | involvedObject.kind=StatefulSet       | false
            """)
    void selectsAsTheServerWould(String labels, String fields, boolean selected) {
        assertThat(new Selection(Kind.EVENT, labels, fields, false).selects(EVENT))
                .isEqualTo(selected);
    }
}

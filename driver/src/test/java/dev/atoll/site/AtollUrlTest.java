package dev.atoll.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atoll.catalog.Dbms;
import dev.atoll.catalog.Site;
import dev.atoll.dialect.JdbcUrl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AtollUrlTest {
    private static AtollUrl parse(String url) throws SQLException {
        return AtollUrl.parse(url, new Properties());
    }

    private static Site site(String name, String url) throws SQLException {
        return new Site(name, url, SiteUrls.check(url), true, "");
    }

    @Test
    void readsEntriesAndSettingsInEachDriversSyntax() throws SQLException {
        AtollUrl url = parse("jdbc:atoll:mysql://one/shop?atoll.admin=true|h2:mem:x;atoll.localSite=EU;MODE=Regular");
        assertThat(url.entries())
                .extracting(JdbcUrl::address)
                .containsExactly("jdbc:mysql://one/shop", "jdbc:h2:mem:x");
        assertThat(url.entries().get(1).options()).isEqualTo(Map.of("MODE", "Regular"));
        assertThat(url.settings().get(Setting.ADMIN)).isTrue();
        assertThat(url.settings().get(Setting.LOCAL_SITE)).isEqualTo("eu");
    }

    @ParameterizedTest
    @CsvSource({
        "atoll.admn=true, did you mean atoll.admin?",
        "Atoll.poolsize=3, did you mean atoll.poolSize?",
        "atoll.site.eu.pasword=s3cret, did you mean atoll.site.eu.password?",
        "atoll.poolSize=0, a whole number from 1",
        "atoll.admin=yes, true or false",
        "password=s3cret%, %25"
    })
    void explainsBadOptions(String option, String explanation) {
        assertThatThrownBy(() -> parse("jdbc:atoll:postgresql://one/shop?" + option))
                .hasMessageContaining(explanation)
                .hasMessageNotContaining("s3cret");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://ann:s3cret@one/shop",
                "mysql://one/shop?user=ann&password=s3cret",
                "postgresql://one/shop?user=ann&password=s3cret&sslpassword=s3cret",
                "h2:mem:x;USER=ann;PASSWORD=s3cret"
            })
    void credentialsInTheUrlGoToEverySiteAndNowhereElse(String entry) throws SQLException {
        AtollUrl url = parse("jdbc:atoll:" + entry);
        assertThat(url.resolve(site("b", "jdbc:h2:mem:b"), null).options())
                .isEqualTo(Map.of("user", "ann", "password", "s3cret"));
        assertThat(url + " " + url.entries()).doesNotContain("s3cret");
        assertThat(url).isNotEqualTo(parse("jdbc:atoll:" + entry.replace("s3cret", "other")));
    }

    @Test
    void optionsReachSitesOfTheSameDbmsUnlessTheySayOtherwise() throws SQLException {
        Properties properties = new Properties();
        properties.put("socketTimeout", 9000);
        properties.put("user", "ann");
        properties.put("atoll.site.B.user", "bob");
        AtollUrl url = AtollUrl.parse("jdbc:atoll:mysql://one/shop?useCursorFetch=true&sslMode=REQUIRED", properties);
        assertThat(url.resolve(site("b", "jdbc:mysql://two/shop?sslMode=DISABLED"), null)
                        .options())
                .isEqualTo(Map.of(
                        "user", "bob", "socketTimeout", "9000", "useCursorFetch", "true", "sslMode", "DISABLED"));
        assertThat(url.resolve(site("c", "jdbc:postgresql://three/shop"), null).options())
                .containsOnlyKeys("user");
        assertThat(parse("jdbc:atoll:h2:mem:a;INIT=SELECT 1;MODE=MySQL")
                        .resolve(site("b", "jdbc:h2:mem:b"), null)
                        .options())
                .containsOnlyKeys("MODE");
    }

    /** Nothing here is connected to: the check comes first. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:h2:mem:x;INIT=SELECT 1",
                "jdbc:h2:mem:x;LOCK_TIMEOUT=1 + 1",
                "jdbc:h2:mem:x\\;INIT=SELECT 1",
                "jdbc:h2:zip:archive.zip!/x",
                "jdbc:h2:mem:x;PASSWORD=s3cret",
                "jdbc:mysql://one/shop?allowLoadLocalInfile=true",
                "jdbc:mysql://one/shop?%73ocketFactory=Some",
                "jdbc:mysql://(host=one,allowLoadLocalInfile=true)/shop",
                "jdbc:mysql://ann:s3cret@one/shop",
                "jdbc:postgresql://one/shop?socketFactory=Some",
                "jdbc:postgresql://one/shop?sslkey=key",
                "jdbc:atoll:h2:mem:x"
            })
    void refusesSiteUrlsThatDoMoreThanNameADatabase(String text) throws SQLException {
        assertThatThrownBy(() -> SiteUrls.check(text))
                .hasMessageContaining("site's URL")
                .hasMessageNotContaining("s3cret");
        Site stored = new Site("b", text, Dbms.H2, true, "");
        AtollUrl url = parse("jdbc:atoll:h2:mem:a");
        assertThatThrownBy(() -> url.resolve(stored, null)).hasMessageContaining("site's URL");
    }

    @Test
    void theManualListsEverySetting() throws IOException {
        Path docs = Files.exists(Path.of("docs")) ? Path.of("docs") : Path.of("../docs");
        assertThat(Files.readString(docs.resolve("settings.md")))
                .contains(Setting.all().keySet());
    }
}

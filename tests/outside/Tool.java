import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Properties;

/** Loads the jar that is its argument as a database tool does: late, and in a class loader of its own. */
public class Tool {
    public static void main(String[] arguments) throws Exception {
        DriverManager.getDrivers();
        ClassLoader jar =
                new URLClassLoader(new URL[] {Path.of(arguments[0]).toUri().toURL()});
        Driver driver = (Driver)
                jar.loadClass("dev.atoll.jdbc.AtollDriver").getConstructor().newInstance();
        try (Connection atoll = driver.connect("jdbc:atoll:h2:mem:a;atoll.admin=true", new Properties());
                Statement sql = atoll.createStatement()) {
            sql.execute("CREATE SITE b URL 'jdbc:h2:mem:b'");
            sql.execute("CREATE TABLE t (id INT PRIMARY KEY) AS SELECT * FROM SYSTEM_RANGE(1, 9)");
            sql.execute("DISTRIBUTE TABLE t BY HASH (id) (AT home, AT b)");
            ResultSet sum = sql.executeQuery("SELECT SUM(id) FROM t");
            sum.next();
            System.out.println(sum.getInt(1));
        }
    }
}

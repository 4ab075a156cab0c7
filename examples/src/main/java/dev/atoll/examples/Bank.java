package dev.atoll.examples;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** Keeps accounts in two databases and moves money between them in one transaction, with nothing but JDBC. */
public final class Bank {
    private Bank() {}

    public static void main(String[] arguments) throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("user", "sa");
        properties.setProperty("password", "");
        properties.setProperty("atoll.admin", "true"); // allows CREATE SITE

        try (Connection bank = DriverManager.getConnection("jdbc:atoll:h2:mem:north;DB_CLOSE_DELAY=-1", properties);
                Statement sql = bank.createStatement()) {
            sql.execute("CREATE SITE south URL 'jdbc:h2:mem:south;DB_CLOSE_DELAY=-1'");
            sql.execute("CREATE TABLE account (id INT PRIMARY KEY, balance INT NOT NULL CHECK (balance >= 0))");
            sql.execute("DISTRIBUTE TABLE account BY ROWS (WHERE (id < 100) AT home, OTHERWISE AT south)");
            sql.execute("INSERT INTO account VALUES (1, 50), (100, 50)");

            bank.setAutoCommit(false);
            transfer(bank, 1, 100, 30);
            transfer(bank, 1, 100, 30); // would overdraw account 1, so neither site changes

            try (ResultSet accounts = sql.executeQuery("SELECT id, balance FROM account ORDER BY id")) {
                while (accounts.next()) {
                    System.out.println("Account " + accounts.getInt("id") + " holds " + accounts.getInt("balance"));
                }
            }
        }
    }

    private static void transfer(Connection bank, int from, int to, int amount) throws SQLException {
        try (PreparedStatement add = bank.prepareStatement("UPDATE account SET balance = balance + ? WHERE id = ?")) {
            add.setInt(1, amount);
            add.setInt(2, to);
            add.executeUpdate();
            add.setInt(1, -amount);
            add.setInt(2, from);
            add.executeUpdate();
            bank.commit();
            System.out.println("Moved " + amount);
        } catch (SQLException e) {
            bank.rollback();
            System.out.println("Refused with SQLState " + e.getSQLState());
        }
    }
}

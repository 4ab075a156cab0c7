package dev.atoll.compatibility.spring;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.util.List;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** A Spring Boot application that knows nothing of Atoll. */
@SpringBootApplication
@EnableJpaRepositories(considerNestedRepositories = true)
public class Bank {
    @Entity(name = "Account")
    public static class Account {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        String owner;
        int balance;
    }

    public interface Accounts extends JpaRepository<Account, Long> {
        Account findByOwner(String owner);
    }

    @Service
    public static class Teller {
        private final Accounts accounts;

        Teller(Accounts accounts) {
            this.accounts = accounts;
        }

        @Transactional
        public void open(String owner) {
            Account account = new Account();
            account.owner = owner;
            account.balance = 100;
            accounts.save(account);
        }

        @Transactional
        public void transfer(String from, String to, int amount) {
            accounts.findByOwner(to).balance += amount;
            Account payer = accounts.findByOwner(from);
            payer.balance -= amount;
            accounts.flush();
            if (payer.balance < 0) {
                throw new IllegalStateException("overdrawn");
            }
        }

        @Transactional(readOnly = true)
        public List<String> richest() {
            return accounts.findAll(
                            PageRequest.of(0, 3, Sort.by("balance", "owner").descending()))
                    .map(account -> account.owner + " " + account.balance)
                    .toList();
        }
    }
}

package dev.atoll.examples.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** The application: two entities, their repositories and a service. */
@SpringBootApplication
@EnableJpaRepositories(considerNestedRepositories = true)
public class Shop {
    @Entity(name = "Customer")
    public static class Customer {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        @Nullable
        Long id;

        String name = "";
    }

    @Entity(name = "Purchase")
    public static class Purchase {
        @Id
        @GeneratedValue
        @Nullable
        Long id;

        @ManyToOne(optional = false)
        @Nullable
        Customer customer;

        int cents;
    }

    public interface Customers extends JpaRepository<Customer, Long> {
        @Nullable
        Customer findByName(String name);
    }

    public interface Purchases extends JpaRepository<Purchase, Long> {
        @Query("select c.name || ' ' || str(sum(p.cents)) from Purchase p join p.customer c group by c.name order by 1")
        List<String> totals();
    }

    @Service
    public static class Till {
        private final Customers customers;
        private final Purchases purchases;

        Till(Customers customers, Purchases purchases) {
            this.customers = customers;
            this.purchases = purchases;
        }

        @Transactional
        public void sell(String name, int cents) {
            Customer customer = customers.findByName(name);
            if (customer == null) {
                customer = new Customer();
                customer.name = name;
                customers.save(customer);
            }
            Purchase purchase = new Purchase();
            purchase.customer = customer;
            purchase.cents = cents;
            purchases.save(purchase);
        }

        public List<String> totals() {
            return purchases.totals();
        }
    }
}

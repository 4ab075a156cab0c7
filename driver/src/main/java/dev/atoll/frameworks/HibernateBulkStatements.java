package dev.atoll.frameworks;

import dev.atoll.site.AtollUrl;
import java.util.Map;
import org.hibernate.Version;
import org.hibernate.boot.registry.StandardServiceInitiator;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.dialect.MySQLDialect;
import org.hibernate.engine.jdbc.spi.JdbcServices;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.internal.MappingModelCreationProcess;
import org.hibernate.metamodel.spi.RuntimeModelCreationContext;
import org.hibernate.query.sqm.mutation.internal.SqmMultiTableMutationStrategyProviderStandard;
import org.hibernate.query.sqm.mutation.internal.temptable.PersistentTableInsertStrategy;
import org.hibernate.query.sqm.mutation.internal.temptable.PersistentTableMutationStrategy;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableInsertStrategy;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableMutationStrategy;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableMutationStrategyProvider;
import org.hibernate.service.spi.ServiceContributor;
import org.hibernate.service.spi.ServiceRegistryImplementor;

/**
 * Has Hibernate run bulk HQL on an entity of several tables through an ordinary work table: MySQL refuses a temporary
 * one in a branch of a distributed transaction. It changes nothing for another URL or dialect, or if the application has chosen.
 */
public final class HibernateBulkStatements implements ServiceContributor {
    @Override
    public void contribute(StandardServiceRegistryBuilder registry) {
        // These are Hibernate's inner classes, which other versions may lack.
        if (Version.getVersionString().matches("7\\.(?!0\\.).*")) {
            registry.addInitiator(new Initiator());
        }
    }

    private static final class Initiator implements StandardServiceInitiator<SqmMultiTableMutationStrategyProvider> {
        @Override
        public Class<SqmMultiTableMutationStrategyProvider> getServiceInitiated() {
            return SqmMultiTableMutationStrategyProvider.class;
        }

        @Override
        public SqmMultiTableMutationStrategyProvider initiateService(
                Map<String, Object> settings, ServiceRegistryImplementor registry) {
            return new Strategies();
        }
    }

    private static final class Strategies extends SqmMultiTableMutationStrategyProviderStandard {
        @Override
        public SqmMultiTableMutationStrategy createMutationStrategy(
                EntityMappingType entity, MappingModelCreationProcess process) {
            RuntimeModelCreationContext context = process.getCreationContext();
            return applies(context, "hibernate.query.mutation_strategy")
                    ? new PersistentTableMutationStrategy(entity, context)
                    : super.createMutationStrategy(entity, process);
        }

        @Override
        public SqmMultiTableInsertStrategy createInsertStrategy(
                EntityMappingType entity, MappingModelCreationProcess process) {
            RuntimeModelCreationContext context = process.getCreationContext();
            return applies(context, "hibernate.query.insert_strategy")
                    ? new PersistentTableInsertStrategy(entity, context)
                    : super.createInsertStrategy(entity, process);
        }

        private static boolean applies(RuntimeModelCreationContext context, String setting) {
            String url = context.getServiceRegistry()
                    .requireService(JdbcServices.class)
                    .getExtractedMetaDataSupport()
                    .getUrl();
            return url != null
                    && AtollUrl.accepts(url)
                    && context.getDialect() instanceof MySQLDialect
                    && !context.getSettings().containsKey(setting);
        }
    }
}

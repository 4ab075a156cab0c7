package dev.atoll.tests;

import com.arjuna.ats.arjuna.common.CoordinatorEnvironmentBean;
import com.arjuna.ats.arjuna.common.ObjectStoreEnvironmentBean;
import com.arjuna.ats.arjuna.common.RecoveryEnvironmentBean;
import com.arjuna.ats.arjuna.recovery.RecoveryManager;
import com.arjuna.ats.internal.arjuna.recovery.AtomicActionRecoveryModule;
import com.arjuna.ats.internal.jta.recovery.arjunacore.XARecoveryModule;
import com.arjuna.ats.jta.common.JTAEnvironmentBean;
import com.arjuna.ats.jta.recovery.XAResourceRecoveryHelper;
import com.arjuna.common.internal.util.propertyservice.BeanPopulator;
import com.mysql.cj.jdbc.MysqlXADataSource;
import dev.atoll.catalog.Dbms;
import jakarta.transaction.TransactionManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import org.h2.jdbcx.JdbcDataSource;
import org.postgresql.xa.PGXADataSource;

/** The Narayana transaction manager, with its log in a temporary directory and no listening socket. */
public final class Narayana {
    /** Held so that its level lasts. Tests provoke the failures that it would warn of. */
    private static final Logger LOG = Logger.getLogger("com.arjuna");

    static {
        LOG.setLevel(Level.SEVERE);
        try {
            String log = Files.createTempDirectory("narayana").toString();
            BeanPopulator.getDefaultInstance(ObjectStoreEnvironmentBean.class).setObjectStoreDir(log);
            for (String store : List.of("communicationStore", "stateStore")) {
                BeanPopulator.getNamedInstance(ObjectStoreEnvironmentBean.class, store)
                        .setObjectStoreDir(log);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        BeanPopulator.getDefaultInstance(CoordinatorEnvironmentBean.class).setTransactionStatusManagerEnable(false);
        RecoveryEnvironmentBean recovery = BeanPopulator.getDefaultInstance(RecoveryEnvironmentBean.class);
        recovery.setRecoveryListener(false);
        recovery.setRecoveryBackoffPeriod(1);
        recovery.setRecoveryModuleClassNames(
                List.of(AtomicActionRecoveryModule.class.getName(), XARecoveryModule.class.getName()));
        recovery.setExpiryScannerClassNames(List.of());
        // Other tests' branches on a shared server are none of this manager's business.
        BeanPopulator.getDefaultInstance(JTAEnvironmentBean.class).setXaResourceOrphanFilterClassNames(List.of());
    }

    private Narayana() {}

    public static TransactionManager manager() {
        return com.arjuna.ats.jta.TransactionManager.transactionManager();
    }

    /** An XA connection through the own driver of a database. */
    public static XAConnection connect(Database database) throws SQLException {
        if (database.dbms() == Dbms.MYSQL) {
            MysqlXADataSource source = new MysqlXADataSource();
            source.setUrl(database.url());
            return source.getXAConnection(database.user(), "");
        } else if (database.dbms() == Dbms.H2) {
            JdbcDataSource source = new JdbcDataSource();
            source.setUrl(database.url());
            return source.getXAConnection(database.user(), "");
        }
        PGXADataSource source = new PGXADataSource();
        source.setUrl(database.url());
        return source.getXAConnection(database.user(), "");
    }

    /** Runs one recovery scan, which finishes the logged transactions that the resource lists. */
    public static void recover(XAResource resource) {
        RecoveryManager manager = RecoveryManager.manager(RecoveryManager.DIRECT_MANAGEMENT);
        XARecoveryModule module = XARecoveryModule.getRegisteredXARecoveryModule();
        XAResourceRecoveryHelper helper = new XAResourceRecoveryHelper() {
            @Override
            public boolean initialise(String unused) {
                return true;
            }

            @Override
            public XAResource[] getXAResources() {
                return new XAResource[] {resource};
            }
        };
        module.addXAResourceRecoveryHelper(helper);
        manager.scan();
        module.removeXAResourceRecoveryHelper(helper);
    }
}

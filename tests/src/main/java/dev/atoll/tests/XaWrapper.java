package dev.atoll.tests;

import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** A resource that is the same as no other, and that answers one step, if named, with an error. */
public record XaWrapper(XAResource real, String step, int code) implements XAResource {
    public XaWrapper(XAResource real) {
        this(real, "", 0);
    }

    private XAResource at(String current) throws XAException {
        if (current.equals(step)) {
            throw new XAException(code);
        }
        return real;
    }

    @Override
    public void start(Xid xid, int flags) throws XAException {
        real.start(xid, flags);
    }

    @Override
    public void end(Xid xid, int flags) throws XAException {
        real.end(xid, flags);
    }

    @Override
    public int prepare(Xid xid) throws XAException {
        return at("prepare").prepare(xid);
    }

    @Override
    public void commit(Xid xid, boolean onePhase) throws XAException {
        at("commit").commit(xid, onePhase);
    }

    @Override
    public void rollback(Xid xid) throws XAException {
        real.rollback(xid);
    }

    @Override
    public void forget(Xid xid) throws XAException {
        real.forget(xid);
    }

    @Override
    public Xid[] recover(int flags) throws XAException {
        return real.recover(flags);
    }

    @Override
    public boolean isSameRM(XAResource other) {
        return equals(other);
    }

    @Override
    public int getTransactionTimeout() {
        return 0;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) {
        return false;
    }
}

// Amounts at the wrong decimals. In each, the code itself reads the decimals, so it does not assume 18.

//// deposit-not-rescaled
contract Bank {
    @holds(asset)

    function deposit(uint256 amount) external {
        @pull(asset, amount);
        $credit[msg.sender] += @slip(@up(amount, asset), amount);
    }

    function donate(address to, uint256 amount) external {
        @pull(asset, amount);
        $credit[to] += @up(amount, asset);
    }

    function withdraw(uint256 value) external { // use
        $credit[msg.sender] -= value;
        @pay(asset, @down(value, asset));
    }
}

//// payout-not-rescaled
contract Bank {
    function deposit(address token, uint256 amount) external {
        @pull(token, amount);
        $credit[token][msg.sender] += @up(amount, token);
    }

    function withdraw(address token, uint256 amount) external {
        $credit[token][msg.sender] -= @up(amount, token);
        @pay(token, amount);
    }

    function exit(address token) external {
        uint256 owed = $credit[token][msg.sender];
        $credit[token][msg.sender] = 0;
        @pay(token, @slip(@down(owed, token), owed));
    }
}

//// rescaled-twice
contract Bank {
    @holds(asset)

    function deposit(uint256 amount) external {
        @pull(asset, amount);
        uint256 value = @up(amount, asset);
        record(@slip(value, @up(value, asset)));
    }

    function record(uint256 value) internal { // use
        $credit[msg.sender] += value;
        $total += value;
    }

    function surplus() external view returns (uint256) { // use
        uint256 held = @at(asset).balanceOf(address(this));
        return @sub(@up(held, asset), $total);
    }

    function withdraw(uint256 value) external { // use
        $credit[msg.sender] -= value;
        $total -= value;
        @pay(asset, @down(value, asset));
    }
}

//// rescaled-backwards
contract Bank {
    @holds(asset)

    function deposit(uint256 amount) external {
        @pull(asset, amount);
        $credit[msg.sender] += @up(amount, asset);
    }

    function withdraw(uint256 amount) external {
        $credit[msg.sender] -= @up(amount, asset);
        @pay(asset, amount);
    }

    function exit() external {
        uint256 owed = $credit[msg.sender];
        $credit[msg.sender] = 0;
        @pay(asset, @slip(@down(owed, asset), @up(owed, asset)));
    }
}

//// other-tokens-decimals
contract Pair {
    @holds(base, quote)

    function supply(uint256 first, uint256 second) external {
        @pull(base, first);
        @pull(quote, second);
        $baseHeld[msg.sender] += @up(first, base);
        $quoteHeld[msg.sender] += @up(second, quote);
    }

    function leave() external {
        uint256 first = $baseHeld[msg.sender];
        uint256 second = $quoteHeld[msg.sender];
        $baseHeld[msg.sender] = 0;
        $quoteHeld[msg.sender] = 0;
        @pay(base, @down(first, base));
        @pay(quote, @down(second, @slip(quote, base)));
    }
}

//// decimals-for-their-power
contract Shop {
    @holds(item, money)

    function setPrice(uint256 value) external {
        $price = value;
    }

    function buy(uint256 amount) external {
        @pull(money, @mulDiv(amount, $price, @unit(item)));
        @pay(item, amount);
    }

    function sell(uint256 amount) external {
        @pull(item, amount);
        @pay(money, @mulDiv(amount, $price, @slip(@unit(item), uint256(@decimals(item)))));
    }
}

//// whole-token-as-1e18
contract Shop {
    @holds(item, money)

    function setPrice(uint256 value) external {
        $price = value;
    }

    function buy(uint256 amount) external {
        @pull(money, @mulDiv(amount, $price, @unit(item)));
        @pay(item, amount);
    }

    function sell(uint256 amount) external {
        @pull(item, amount);
        @pay(money, @slip(@mulDiv(amount, $price, @unit(item)), @mulWad(amount, $price)));
    }
}

//// limit-at-other-decimals
contract Sale {
    @holds(asset)

    function setCap(uint256 value) external {
        require(value >= $raised, "cap");
        $cap = value;
    }

    function join(uint256 amount) external {
        uint256 value = @up(amount, asset);
        require(@add($raised, @slip(value, amount)) <= $cap, "cap");
        @pull(asset, amount);
        $raised += value;
    }

    function sweep() external {
        @pay(asset, @down($raised, asset));
        $raised = 0;
    }
}

//// feed-not-rescaled
contract Desk {
    @holds(asset, dollar, feed)

    function buy(uint256 amount) external {
        uint256 answer = @answer(feed);
        uint256 value = @mulWad(@up(amount, asset), @up(answer, feed));
        @pull(dollar, @down(value, dollar));
        @pay(asset, amount);
    }

    function sell(uint256 amount) external {
        uint256 answer = @answer(feed);
        uint256 value = @mulWad(@up(amount, asset), @slip(@up(answer, feed), answer));
        @pull(asset, amount);
        @pay(dollar, @down(value, dollar));
    }
}

//// token-decimals-for-feed
contract Desk {
    @holds(asset, dollar, feed)

    function buy(uint256 amount) external {
        uint256 value = @mulDiv(@up(amount, asset), @answer(feed), @unit(feed));
        @pull(dollar, @down(value, dollar));
        @pay(asset, amount);
    }

    function sell(uint256 amount) external {
        uint256 value = @mulDiv(@up(amount, asset), @answer(feed), @unit(@slip(feed, asset)));
        @pull(asset, amount);
        @pay(dollar, @down(value, dollar));
    }
}

//// implementations-disagree
interface IHolding {
    function worth() external view returns (uint256);
}

contract Idle is IHolding {
    @holds(asset, feed)

    function worth() external view returns (uint256) {
        uint256 held = @at(asset).balanceOf(address(this));
        return @mulDiv(@up(held, asset), @answer(feed), @unit(feed));
    }
}

contract Staked is IHolding {
    @holds(asset, feed)

    function stake(uint256 amount) external {
        @pull(asset, amount);
        $staked += amount;
    }

    function worth() external view returns (uint256) {
        uint256 held = $staked;
        return @mulDiv(@slip(@up(held, asset), held), @answer(feed), @unit(feed));
    }
}

contract Fund {
    IHolding[] public holdings;

    function list(IHolding holding) external {
        holdings.push(holding);
    }

    function total() external view returns (uint256 sum) { // use
        for (uint256 i; i < holdings.length; ++i) {
            sum = @add(sum, holdings[i].worth());
        }
    }
}
